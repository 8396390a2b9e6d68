package orchestrate

import (
	"context"

	"github.com/perch/perch/io/runfolder"
)

// conclude ends every job that has left results in its folder.
func conclude(ctx context.Context, folder *runfolder.Folder, options Options) error {
	return writeSummary(ctx, options.Out, folder.Dir, folder.Record)
}
