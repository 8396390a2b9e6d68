package orchestrate

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/perch/perch/analyze/adequacy"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/stan/stageone"
)

// chains is stage one's result: the accounts' posterior on the sample's scale.
type chains struct {
	*stageone.Result
	// Checks is nil where they do not apply.
	Checks *adequacy.Checks
}

// stageOne runs the chains, and checks them against their sample.
func (j *job) stageOne(ctx context.Context, folder *runfolder.Folder) (*chains, error) {
	if kept := keptChains(ctx, folder); kept != nil {
		j.options.Report.Notef("Stage one is already done, in %s.", folder.Dir)
		return kept, folder.FinishStageOne(kept.Convergence, nil)
	}
	if err := j.compile(ctx); err != nil {
		return nil, err
	}
	s := j.cfg.Stage1
	result, err := stageone.Fit(ctx, stageone.Job{
		Model: j.compiled.Variant, Unlike: j.compiled.Mismatch != "",
		Sample: j.plan.Sample.Follows, Anchors: j.plan.Anchors.Sides,
		Settings: stageone.Settings{
			Algorithm: s.Algorithm, Seed: j.cfg.Seed, Chains: s.Chains, Draws: s.Draws, Warmup: s.Warmup,
			Retries: s.Retries, Limits: s.Limits(), Sampler: s.Sampler, Workers: j.cfg.Cores(),
		},
		Dir: folder.Path(runfolder.StanDir), Report: j.options.Report,
	})
	if err != nil {
		return nil, err
	}
	c := &chains{Result: result}
	c.Fit.Accounts = j.plan.Accounts
	c.Fit.Source, c.Fit.Mismatch = filepath.Base(s.Model), j.compiled.Mismatch
	if adequacy.Applies(c.Fit) {
		c.Checks, err = adequacy.Check(ctx, c.Fit, j.plan.Sample.Follows)
		if err != nil {
			return nil, err
		}
	}
	versions := map[string]string{"cmdstan": j.compiled.Version, "compiler": j.compiled.Compiler}
	if err := folder.FinishStageOne(c.Convergence, versions); err != nil {
		return nil, err
	}
	return c, folder.Keep(runfolder.ChainsFile, c)
}

// keptChains returns the folder's stage one, or nil. If CmdStan's files have been deleted
// to save space, the finished fit stands in for it.
func keptChains(ctx context.Context, folder *runfolder.Folder) *chains {
	kept := &chains{}
	if runfolder.Kept(folder.Dir, runfolder.ChainsFile, kept) == nil && kept.Result != nil {
		return kept
	}
	fit, err := folder.ReadFit(ctx)
	if err != nil {
		return nil
	}
	fit = fit.Unplaced()
	checks, _ := adequacy.Read(folder.Dir, folder.Record) // the fit stands without them
	return &chains{&stageone.Result{Fit: fit, Convergence: folder.Record.StageOne.Diagnostics}, checks}
}

// warnings returns all that there is to say against stage one.
func (j *job) warnings(c *chains) model.Warnings {
	phi := model.MeanDraw(c.Fit.Draws).Phi
	w := slices.Concat(j.plan.Warnings, j.plan.Anchors.Check(phi), c.Fit.Defects())
	if slices.Min(phi) > 0 || slices.Max(phi) < 0 {
		w.Addf(model.OneSided, "Every account lies on one side of the average user, as those of one party alone do. "+
			"The scale shows differences within that side; add the other's accounts for left and right.")
	}
	if c.Checks != nil {
		w.AddSecondDimension(c.Checks.SecondDimension)
	}
	return w
}
