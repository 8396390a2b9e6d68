package orchestrate

import (
	"context"
	"encoding/json"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// drawUsers writes the users' draws of θ, if the folder lacks them.
func (j *job) drawUsers(ctx context.Context, folder *runfolder.Folder, fit *model.Fit) error {
	if !folder.Record.LacksDraws() {
		return nil
	}
	drawer := mh.NewDrawer(fit, j.cfg.StageTwo(), folder.Record.StageTwo.UserDraws)
	return j.options.Report.Run("Drawing users", int64(j.follows.Len()), func(step *progress.Step) error {
		return folder.FinishDraws(func(write func([]byte, []float64) error) error {
			return drawer.Draw(ctx, j.follows, func(user int, theta []float64) error {
				step.Add(1)
				return write(j.follows.Users.Bytes(user), theta)
			})
		})
	})
}

// drawMerged is drawUsers for a merge, which has the settings and follows from the folder.
func drawMerged(ctx context.Context, folder *runfolder.Folder, run *results.Run, options Options) error {
	record := folder.Record
	if !record.LacksDraws() {
		return nil
	}
	j := &job{cfg: config.Default(), options: options}
	for _, settings := range []runfolder.Settings{record.Config, record.StageTwo.Settings} {
		text, err := json.Marshal(settings)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, j.cfg); err != nil {
			return err
		}
	}
	fit, follows, err := run.Scored(ctx)
	if err != nil {
		return err
	}
	j.follows = follows
	return j.drawUsers(ctx, folder, fit)
}
