package orchestrate

import (
	"context"
	"errors"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// drawUsers writes the users' draws of θ, if the folder lacks them.
func drawUsers(
	ctx context.Context, folder *runfolder.Folder, fit *model.Fit, follows *model.Follows, settings mh.Settings,
	report *progress.Reporter,
) error {
	if !folder.Record.LacksDraws() {
		return nil
	}
	drawer := mh.NewDrawer(fit, settings, folder.Record.StageTwo.UserDraws)
	return report.Run("Drawing users", int64(follows.Len()), func(step *progress.Step) error {
		return folder.FinishDraws(func(write func([]byte, []float64) error) error {
			return drawer.Draw(ctx, follows, func(user int, theta []float64) error {
				step.Add(1)
				return write(follows.Users.Bytes(user), theta)
			})
		})
	})
}

// drawMerged is drawUsers for a merge, which has the settings and follows from the folder.
func drawMerged(ctx context.Context, folder *runfolder.Folder, run *results.Run, report *progress.Reporter) error {
	record := folder.Record
	if !record.LacksDraws() {
		return nil
	}
	cfg := config.Default()
	if err := errors.Join(record.Config.Decode(cfg), record.StageTwo.Settings.Decode(cfg)); err != nil {
		return err
	}
	fit, follows, err := run.Scored(ctx)
	if err != nil {
		return err
	}
	return drawUsers(ctx, folder, fit, follows, cfg.StageTwo(), report)
}
