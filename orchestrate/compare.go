package orchestrate

import (
	"context"

	"github.com/perch/perch/analyze/compare"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/input"
)

// Rank ranks a comparison's fits by how well they predict the job's follows. unseen is as in
// compare.Test.
func Rank(ctx context.Context, c *compare.Comparison, cfg *config.Config, unseen bool, options Options) error {
	fit := c.FirstFit()
	data, err := input.Read(ctx, cfg, fit.Family, fit.Known(), options.Report)
	if err != nil {
		return err
	}
	// A thousand bots with one list are not a thousand tests.
	follows, copies := withoutCopies(data.MergeTwins(fit.Twins), fit.Unplaced(), cfg)
	if copies > 0 {
		options.Report.Notef("%s", plain.Sprintf("Left out %d users with copies of a long list of follows.", copies))
	}
	return options.Report.Run("Predicting follows", 0, func(*progress.Step) error {
		return c.Rank(ctx, compare.Test{Follows: follows, Observed: data.ObservedIn(fit), Unseen: unseen}, cfg.Cores())
	})
}
