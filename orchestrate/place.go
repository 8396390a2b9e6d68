package orchestrate

import (
	"context"
	"slices"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/placement"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/input"
	"github.com/perch/perch/orchestrate/sample"
)

// placeAccounts adds the accounts that did not shape the scale, unless the fit has them,
// and saves the fit with the warnings that go wherever it does.
func (j *job) placeAccounts(
	ctx context.Context, folder *runfolder.Folder, c *chains, fit *model.Fit,
) (*model.Fit, error) {
	if len(fit.Accounts) == len(j.plan.Accounts) && fit.Mismatch == "" {
		var err error
		fit, err = place(ctx, j.cfg, fit, fit, j.plan.Placed, j.plan.population(j.follows), j.options)
		if err != nil {
			return nil, err
		}
	}
	fit.Twins = j.plan.Sample.Twins
	return fit, folder.SaveFit(fit, j.warnings(c))
}

// enlarge places the accounts of the data that a saved fit lacks. observed is the part of the
// fit whose followers were looked for. It also returns the accounts' table, with no estimates.
func enlarge(
	ctx context.Context, cfg *config.Config, fit, observed *model.Fit, data *input.Data, options Options,
) (*model.Fit, runfolder.AccountTable, error) {
	const fewestBase = 2 // that fix a line
	base := observed.Unplaced()
	training := sample.WithoutHeldOut(data.MergeTwins(fit.Twins), cfg.Sample.Holdout)
	follows, copies := withoutCopies(training, base, cfg)
	data.Tally.Add(model.CopiedLists, copies)
	var placeable []string
	if len(base.Accounts) >= fewestBase {
		placeable = placement.Choose(follows, base.Names(), fit.Names())
	}
	placed := mostFollowed(placeable, cfg.Scale.Placed)
	data.Tally.Add(model.UnplacedAccounts, len(placeable)-len(placed))
	fit, err := place(ctx, cfg, fit, base, data.Directory.Identify(placed...), follows, options)
	return fit, data.AccountTable(model.TooFewFollowers).With(model.NoEstimates(placeable, model.NotInFit)), err
}

// withoutCopies empties the rows that copy a list of a saved fit's accounts, and counts them,
// unless the job keeps copies.
func withoutCopies(f *model.Follows, fit *model.Fit, cfg *config.Config) (_ *model.Follows, copies int) {
	if cfg.Sample.KeepCopies {
		return f, 0
	}
	s := sample.FindCopies(f, fit.Names(), cfg.Seed)
	return s.WithoutCopies(f), s.Copies()
}

// mostFollowed returns the first so many of the accounts that can be placed, sorted by name.
func mostFollowed(placeable []string, most int) []string {
	return slices.Sorted(slices.Values(placeable[:min(len(placeable), most)]))
}

// place calls placement.Place as a step of a job, if there is an account to place.
func place(
	ctx context.Context, cfg *config.Config, fit, base *model.Fit, accounts []model.Account, follows *model.Follows,
	options Options,
) (enlarged *model.Fit, err error) {
	if len(accounts) == 0 {
		return fit, nil
	}
	err = options.Report.Run("Placing accounts", 0, func(*progress.Step) error {
		enlarged, err = placement.Place(ctx, fit, base, accounts, follows, uint64(cfg.Seed), cfg.Cores())
		return err
	})
	return enlarged, err
}
