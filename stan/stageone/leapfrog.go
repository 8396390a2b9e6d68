package stageone

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"path/filepath"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

// leapfrog is a trajectory of so many steps that has no energy error on a standard normal.
//
// With the step ε and the force multiplied by κ, leapfrog conserves p² + κ (1 − κε²/4) q². That
// is the energy itself if ε = sin ψ and κ = 2 / (1 + cos ψ), and each step then turns (q, p) by ψ.
// Under the Hessian's metric, only what is not normal in the posterior is left to limit the step.
// With κ = 1 the error grows with the dimension, and takes three times the steps.
type leapfrog struct{ steps int }

func (l leapfrog) angle() float64 { return trajectory / float64(l.steps) }

func (l leapfrog) stepSize() float64 { return math.Sin(l.angle()) }

func (l leapfrog) forceGain() float64 { return 2 / (1 + math.Cos(l.angle())) }

func (l leapfrog) sampler(metricFile string) stan.Sampler {
	return stan.Sampler{
		"engaged": "false", "engine": "static", "metric": "dense_e", "metric_file": metricFile,
		"stepsize": stan.Decimal(l.stepSize()), "int_time": stan.IntegrationTime(l.steps, l.stepSize()),
	}
}

// refined returns the trajectory that should be accepted often enough, given how often this one was.
// The energy error's sd goes with the square of the step, and the acceptance is 2 Φ(−sd / 2).
func (l leapfrog) refined(acceptance float64) leapfrog {
	const wanted, leastTelling = 0.88, 0.05
	excess := mathext.NormalQuantile(max(acceptance, leastTelling)/2) / mathext.NormalQuantile(wanted/2)
	return leapfrog{int(math.Ceil(float64(l.steps) * math.Sqrt(max(excess, 1))))}
}

// choosesLeapfrog reports whether perch may set the force and the steps. Otherwise CmdStan adapts the step.
func (f *fitter) choosesLeapfrog() bool {
	return f.keepsMetric() && f.Model.Inputs.Has(models.ForceGain) && !f.cautious && !f.Sampler.Steers()
}

// firstLeapfrog returns the trajectory to try first. Two steps suit a posterior that is nearly normal.
func (f *fitter) firstLeapfrog() leapfrog {
	if f.Model.Marginal() && isNearlyNormal(f.Sample) {
		return leapfrog{2}
	}
	return leapfrog{4}
}

// warmUpLeapfrog takes more steps until the chains move freely. It reports whether they came to.
func (f *fitter) warmUpLeapfrog(ctx context.Context) (tuned bool, err error) {
	const mostSteps = 20 // at which the gain is next to nothing
	// Below this the chains may not have reached the posterior, and refined is a guess.
	const moving = 0.7
	for l := f.firstLeapfrog(); l.steps <= mostSteps; {
		if err := f.adopt(l); err != nil {
			return false, err
		}
		acceptance, err := f.pilot(ctx)
		if err != nil {
			return false, err
		}
		refined := l.refined(acceptance)
		if refined == l {
			return true, nil
		}
		if acceptance >= moving {
			return true, f.adopt(refined)
		}
		l = refined
	}
	return false, nil
}

// adopt has every chain take the trajectory. Its gain is data to Stan, so it needs a file.
func (f *fitter) adopt(l leapfrog) error {
	f.chainData = fmt.Sprintf("%s-steps-%d.json", f.numbered("data"), l.steps)
	for _, c := range f.chains {
		c.tuned = l.sampler(f.metric)
	}
	return f.values.With(models.ForceGain, l.forceGain()).Write(filepath.Join(f.Dir, f.chainData))
}

// pilot runs the chains briefly as they are tuned, and returns their mean acceptance.
func (f *fitter) pilot(ctx context.Context) (acceptance float64, err error) {
	const settling, draws = 10, 20
	warmup := cmp.Or(f.Warmup, settling)
	err = f.eachChain(ctx, "Warming up", "warmup", warmup+draws,
		func(ctx context.Context, c *chain, call stan.Call, advance func(int)) error {
			table, err := call.Sample(ctx, c.at, warmup, draws, c.tuned, advance)
			if err == nil {
				f.keepPilot(c, table)
			}
			return err
		})
	if err != nil {
		return 0, err
	}
	for _, c := range f.chains {
		acceptance += stat.Mean(c.draws.Column("accept_stat__"), nil) / float64(len(f.chains))
	}
	return acceptance, nil
}
