package stageone

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/stan"
)

const (
	// The iterations of a warm-up that tunes the step size; a metric too, for the Hessian
	// to replace; and one to keep.
	stepWarmup, roughWarmup, metricWarmup = 40, 110, 500
	// pilotDraws follow each warm-up, to show where the posterior lies.
	pilotDraws = 15
	// trajectory is static HMC's integration time. On a standard normal, π/2 gives
	// independent draws; a little more makes up for the rejections.
	trajectory = 1.9
)

// chain is one Markov chain, which runs of CmdStan take up in turn.
type chain struct {
	at stan.Values
	// tuned holds the sampler's settings as warm-up left them.
	tuned stan.Sampler
	// draws holds the pilot draws after warm-up, then the draws that count.
	draws   *stan.Table
	isPilot bool
}

// keepsMetric reports whether warm-up is given its metric, or must learn one.
func (f *fitter) keepsMetric() bool { return f.metric != "" && f.suitsDenseMetric() }

func (f *fitter) warmupLength() (warmup, pilot int) {
	if f.keepsMetric() {
		return cmp.Or(f.Warmup, stepWarmup), pilotDraws
	}
	if f.suitsDenseMetric() { // the pilot's mean is where the Hessian will be taken
		return cmp.Or(f.Warmup, roughWarmup), 4 * pilotDraws
	}
	return cmp.Or(f.Warmup, metricWarmup), 1
}

// warmupSampler returns perch's choices, overridden by the user's.
func (f *fitter) warmupSampler(warmup int) stan.Sampler {
	s := stan.Sampler{"engine": "nuts", "delta": "0.8"}
	if f.cautious {
		s["delta"] = "0.9"
	}
	if f.keepsMetric() {
		maps.Copy(s, stan.KeepMetric(warmup))
		// On a standard normal, leapfrog's step scales as dimension^(−1/4).
		perAccount := 1 + f.Model.Family.Dimensions()
		s["stepsize"] = stan.Decimal(math.Pow(float64(perAccount*len(f.Sample.Accounts)), -0.25))
		s["metric"], s["metric_file"] = "dense_e", f.metric
		if _, wantsNUTS := f.Sampler["max_depth"]; !f.cautious && !wantsNUTS {
			s["engine"] = "static"
		}
	} else {
		// The start is near the posterior, and iterations are slow until a metric has been learnt.
		s["save_metric"], s["init_buffer"], s["term_buffer"] = "true", "15", "20"
	}
	maps.Copy(s, f.Sampler)
	if s["engine"] == "static" {
		s["int_time"] = cmp.Or(s["int_time"], stan.Decimal(trajectory))
	}
	delete(s, "thin")
	return s
}

// warmUp tunes each chain.
func (f *fitter) warmUp(ctx context.Context) error {
	if f.choosesLeapfrog() {
		if tuned, err := f.warmUpLeapfrog(ctx); tuned || err != nil {
			return err
		}
	}
	return f.adapt(ctx)
}

func (f *fitter) keepPilot(c *chain, pilot *stan.Table) {
	c.at, c.draws, c.isPilot = f.parametersAt(pilot, len(pilot.Rows)-1), pilot, true
}

// adapt has CmdStan tune each chain. It is a run of its own because static HMC
// would go on with the number of steps of warm-up's last, noisy step size.
func (f *fitter) adapt(ctx context.Context) error {
	warmup, pilot := f.warmupLength()
	s := f.warmupSampler(warmup)
	f.chainData = f.data
	return f.eachChain(ctx, "Warming up", "warmup", warmup+pilot,
		func(ctx context.Context, c *chain, call stan.Call, advance func(int)) error {
			table, err := call.Sample(ctx, c.at, warmup, pilot, s, advance)
			if err != nil {
				return err
			}
			f.keepPilot(c, table)
			c.tuned = f.tunedSampler(s, c.draws.Column("stepsize__")[0])
			if s["save_metric"] == "" || s["metric"] == "unit_e" {
				return nil
			}
			c.tuned["metric_file"] = strings.Replace(call.Name, "warmup", "metric", 1) + ".json"
			metric, err := call.AdaptedMetric()
			if err != nil {
				return err
			}
			return metric.Write(filepath.Join(f.Dir, c.tuned["metric_file"]))
		})
}

func (f *fitter) tunedSampler(warmup stan.Sampler, step float64) stan.Sampler {
	s := maps.Clone(warmup)
	delete(s, "save_metric")
	if _, chosen := f.Sampler["int_time"]; s["engine"] == "static" && !chosen {
		const mostSteps = 100 // past this the metric is wrong, and a retune will follow
		steps := max(math.Round(trajectory/step), 2)
		step = trajectory / steps
		s["int_time"] = stan.IntegrationTime(int(min(steps, mostSteps)), step)
		// Jitter breaks resonances.
		s["stepsize_jitter"] = cmp.Or(s["stepsize_jitter"], "0.1")
	}
	s["engaged"], s["stepsize"] = "false", stan.Decimal(step)
	return s
}

// sample adds draws to every chain.
func (f *fitter) sample(ctx context.Context, draws int) error {
	return f.eachChain(ctx, "Sampling", "chain", f.Sampler.Iterations(draws),
		func(ctx context.Context, c *chain, call stan.Call, advance func(int)) error {
			s := maps.Clone(c.tuned)
			if thin, ok := f.Sampler["thin"]; ok {
				s["thin"] = thin
			}
			table, err := call.Sample(ctx, c.at, 0, draws, s, advance)
			if err != nil {
				return err
			}
			c.at = f.parametersAt(table, draws-1)
			if !c.isPilot {
				table.Rows = append(c.draws.Rows, table.Rows...)
			}
			c.draws, c.isPilot = table, false
			return nil
		})
}

// eachChain runs the chains side by side, as one step of so many iterations each.
// The files of run r and chain c are named stem-r-c.
func (f *fitter) eachChain(ctx context.Context, title, stem string, iterations int,
	run func(ctx context.Context, c *chain, call stan.Call, advance func(int)) error,
) error {
	f.runs++
	return f.Report.Run(title, int64(iterations*len(f.chains)), func(step *progress.Step) error {
		workers := pool.New().WithMaxGoroutines(f.Workers).WithContext(ctx).WithCancelOnError().WithFirstError()
		for i, c := range f.chains {
			call := f.call(fmt.Sprintf("%s-%d-%d", stem, f.runs, i+1))
			call.Data, call.ID = f.chainData, f.runs*len(f.chains)+i
			workers.Go(func(ctx context.Context) error {
				if err := run(ctx, c, call, step.Add); err != nil {
					return fmt.Errorf("CmdStan's chain %d failed: %w", i+1, err)
				}
				return nil
			})
		}
		return workers.Wait()
	})
}
