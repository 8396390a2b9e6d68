package orchestrate

import (
	"cmp"
	"context"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/runfolder"
)

// conclude ends every job that has left results in its folder.
func conclude(ctx context.Context, folder *runfolder.Folder, options Options) error {
	if options.Force {
		if err := finding.RemoveStale(folder); err != nil {
			return err
		}
	}
	// The results stand even if their report cannot be written.
	return cmp.Or(writeReport(ctx, folder, options.Report), writeSummary(ctx, options.Out, folder.Dir, folder.Record))
}
