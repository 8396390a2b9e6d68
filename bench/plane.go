package main

import (
	"context"
	"fmt"

	"github.com/perch/perch/mh"
)

// plane times both stages in two dimensions.
func (b *bench) plane(ctx context.Context) error {
	line, err := patternsPerSecond(ctx, mh.Metropolis, 200_000, false)
	if err != nil {
		return err
	}
	rate, err := patternsPerSecond(ctx, mh.Metropolis, 200_000, true)
	if err != nil {
		return err
	}
	row("mh in the plane, distinct patterns, 620 accounts", fmt.Sprintf("%.0f a second", rate), "5,000",
		fmt.Sprintf("%.2f × the rate on a line", rate/line))

	dir := b.real("france-2019")
	if dir == "" {
		return nil
	}
	took, record, err := b.job(ctx, "run", dir, "follows.csv.gz",
		"scale.dimensions=2", "anchors.left=PS", "anchors.right=LR")
	if err != nil {
		return err
	}
	row("perch run, france-2019, in the plane",
		fmt.Sprintf("%.0f s, ESS ≥ %.0f", took.seconds, record.StageOne.Diagnostics.MinBulkESS), "600 s", "")
	stepRows(record)
	return nil
}
