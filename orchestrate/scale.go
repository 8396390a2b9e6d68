package orchestrate

import (
	"context"
	"errors"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/plane"
	"github.com/perch/perch/model/population"
)

// fitScale returns the chains' draws on the scale of the users who define it. If the folder
// has the finished fit, it returns that.
func (j *job) fitScale(ctx context.Context, folder *runfolder.Folder, c *chains) (*model.Fit, error) {
	fit, err := folder.ReadFit(ctx)
	if err == nil {
		return fit, nil
	}
	// The step needs the likelihood, which perch does not know for a model of no family.
	if j.cfg.Scale.Users == model.SampledUsers || c.Fit.Mismatch != "" {
		return c.Fit, nil
	}
	err = j.options.Report.Run("Fitting the scale", 0, func(*progress.Step) error {
		users := j.plan.population(j.follows).SelectAccounts(c.Fit.Names())
		fit, err = population.Fit(ctx, c.Fit, users, uint64(j.cfg.Seed), j.cfg.Cores())
		return err
	})
	if errors.Is(err, population.ErrNoMode) {
		return nil, fault.Inputf("the scale cannot be fitted to all users: %w. Check that the accounts are political, "+
			"or set scale.users: sample for stage one's own scale", err)
	}
	if err == nil && fit.InPlane() {
		fit.Draws = plane.Turn(fit.Draws, j.plan.Anchors.Sides)
	}
	return fit, err
}
