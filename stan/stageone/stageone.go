// Package stageone fits the accounts: it starts, tunes, runs and judges CmdStan's
// chains on a sample of users, and tries again where they fall short.
package stageone

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/model"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

// Job is one stage one.
type Job struct {
	Model *models.Variant
	// Unlike says that the model's likelihood is not its family's, so that stage
	// two's integrals cannot check its grid.
	Unlike bool
	// Sample must have no user or account that lacks a follow.
	Sample  *model.Follows
	Anchors model.PlaneAnchors
	Settings
	// Dir takes the JSON, the CSVs and the logs.
	Dir    string
	Report *progress.Reporter
}

// Settings steer the sampler.
type Settings struct {
	Algorithm Algorithm
	Seed      uint32
	Chains    int
	// Draws is how many each chain takes at first, or 0 to stop once the limits are met.
	Draws int
	// Warmup is the iterations of warm-up, or 0 for as many as the model needs.
	Warmup int
	// Retries is how often the chains may be extended or retuned.
	Retries int
	Limits  model.Limits
	// Sampler overrides what perch would choose.
	Sampler stan.Sampler
	// Workers is how many chains run at once. It does not change the draws.
	Workers int
}

// fitter holds the state of a job between CmdStan's runs.
type fitter struct {
	Job
	start *start
	// reached is the last point that a grid or a metric was fitted to.
	reached model.Draw
	// round counts the tunings, and names their files.
	round int
	// data and metric name the current files in Dir.
	data, metric string
	// chainData names the data that the chains run on, which may have a gain in the force.
	chainData string
	// values are the current data.
	values stan.Values
	// sharpening refines the grid after it has proved too coarse.
	sharpening float64
	// cautious says to give up speed for robustness: NUTS, with small steps.
	cautious bool
	chains   []*chain
	// runs counts the runs of all chains, to give each its own random stream.
	runs int
}

// Fit runs stage one. A result that misses the limits is still a result: see its
// Convergence.
func Fit(ctx context.Context, job Job) (*Result, error) {
	if err := os.MkdirAll(job.Dir, 0o777); err != nil {
		return nil, err
	}
	if err := atomicfile.WriteBytes(filepath.Join(job.Dir, "model.stan"), job.Model.Source); err != nil {
		return nil, err
	}
	f := &fitter{Job: job, start: newStart(job.Sample, job.Anchors.First, job.Model.Family.Dimensions()), sharpening: 1}
	f.reached = f.start.Draw
	fit := f.runChains
	if job.Algorithm == Laplace {
		fit = f.approximate
	}
	result, err := fit(ctx)
	return result, f.explain(err)
}

// runChains samples until the limits are met, or the retries are spent.
func (f *fitter) runChains(ctx context.Context) (*Result, error) {
	if err := f.begin(ctx); err != nil {
		return nil, err
	}
	draws := f.fullDraws()
	if f.Draws == 0 {
		for _, instalment := range earlyDraws {
			result, v, err := f.sampleAndJudge(ctx, instalment)
			if err != nil || v.Converged {
				return result, err
			}
			draws -= instalment
		}
	}
	for retries := 0; ; retries++ {
		result, v, err := f.sampleAndJudge(ctx, draws)
		if err != nil {
			return nil, err
		}
		result.Convergence.Retries = retries
		if v.Converged || retries == f.Retries {
			return result, nil
		}
		if more := v.moreDraws(f.Limits, f.Retries-retries); more > 0 {
			f.Report.Notef("Sampling more, because %s.", v.Shortfall)
			draws = more
			continue
		}
		f.Report.Notef("Retuning, because %s.", v.Shortfall)
		if err := f.retune(ctx, v); err != nil {
			return nil, err
		}
		draws = f.fullDraws()
	}
}

// A job that names no number of draws takes usualDraws, unless it meets the limits after one of
// the instalments in earlyDraws. With a good metric it does.
const usualDraws = 500

var earlyDraws = []int{300, 100}

// fullDraws returns how many draws each chain takes, unless it stops early or is extended.
func (f *fitter) fullDraws() int {
	if f.cautious {
		return 2 * cmp.Or(f.Draws, usualDraws)
	}
	return cmp.Or(f.Draws, usualDraws)
}

func (f *fitter) sampleAndJudge(ctx context.Context, draws int) (*Result, *verdict, error) {
	if err := f.sample(ctx, draws); err != nil {
		return nil, nil, err
	}
	var drawn tables
	for _, c := range f.chains {
		drawn = append(drawn, c.draws)
	}
	result, v := f.summarise(drawn)
	return result, v, nil
}

// begin leaves the chains warmed up.
func (f *fitter) begin(ctx context.Context) error {
	if f.Model.Marginal() {
		return f.beginAtMode(ctx)
	}
	for c := range f.Chains {
		f.chains = append(f.chains, &chain{at: f.start.scatter(f.Seed, c).Values()})
	}
	if err := f.writeData("data.json", nil); err != nil {
		return err
	}
	if err := f.warmUp(ctx); err != nil || !f.suitsDenseMetric() {
		return err
	}
	// The whole scale can shift and stretch along narrow ridges, which a diagonal
	// metric crosses in hundreds of steps and the Hessian's in a few.
	if err := f.recentre(ctx); err != nil {
		return err
	}
	return f.warmUp(ctx)
}

// suitsDenseMetric reports whether the Hessian is to be the metric. CmdStan
// factorises a dense one at every iteration, so a joint model must be small.
func (f *fitter) suitsDenseMetric() bool {
	const mostUsersAndAccounts = 1500
	return f.Sampler["metric"] == "" &&
		(f.Model.Marginal() || f.Sample.Len()+len(f.Sample.Accounts) <= mostUsersAndAccounts)
}

// retune discards the draws, and warms up again from where the chains stand.
func (f *fitter) retune(ctx context.Context, v *verdict) error {
	if v.GridError > maxGridError {
		f.sharpening *= 1.5
	} else {
		f.cautious = true
	}
	if f.Model.Marginal() || f.suitsDenseMetric() {
		if err := f.recentre(ctx); err != nil {
			return err
		}
	}
	return f.warmUp(ctx)
}

func (f *fitter) call(name string) stan.Call {
	return stan.Call{Model: f.Model.Model, Dir: f.Dir, Name: name, Data: f.data, Seed: f.Seed}
}

// numbered names a file of the current round.
func (f *fitter) numbered(stem string) string { return fmt.Sprintf("%s-%d", stem, f.round+1) }
