package orchestrate

import (
	"context"
	"fmt"

	"github.com/perch/perch/analyze/adequacy"
	"github.com/perch/perch/analyze/report"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// checkFit saves what the report needs of stage one's sample, unless that is done.
func checkFit(ctx context.Context, folder *runfolder.Folder, fit fitdir.Saved, sample *model.Follows) error {
	if saved, _ := report.ReadChecks(folder.Dir, folder.Record); saved != nil || !adequacy.Applies(fit) {
		return nil
	}
	checks, err := adequacy.Check(ctx, fit.Fit, sample)
	if err != nil {
		return err
	}
	if err := folder.Claim(runfolder.ChecksFile); err != nil {
		return err
	}
	checks.FitHash = folder.Record.FitHash
	return atomicfile.WriteJSON(folder.Path(runfolder.ChecksFile), checks)
}

// writeReport ends a job with its report, and records the time that took.
func writeReport(ctx context.Context, folder *runfolder.Folder, reporter *progress.Reporter) error {
	run, err := results.Open(ctx, folder.Dir)
	if err != nil {
		return err
	}
	if err := saveReport(ctx, folder, run, reporter); err != nil {
		return err
	}
	return saveRecord(folder, reporter)
}

func saveReport(ctx context.Context, folder *runfolder.Folder, run *results.Run, reporter *progress.Reporter, figures ...report.FigureFile) error {
	run.Record = folder.Record // which lists any finding that was just saved
	return reporter.Run("Writing the report", 0, func(*progress.Step) error {
		page, err := report.Build(ctx, run)
		if err != nil {
			return err
		}
		return page.Save(folder, figures...)
	})
}

// withRun locks and reads a run folder, and creates none.
func withRun(ctx context.Context, dir string, do func(*runfolder.Folder, *results.Run) error) error {
	if _, err := runfolder.ReadRecord(dir); err != nil {
		return err
	}
	folder, err := runfolder.Open(dir, false)
	if err != nil {
		return err
	}
	defer folder.Close()
	run, err := results.Open(ctx, dir)
	if err != nil {
		return err
	}
	return do(folder, run)
}

// Report builds a folder's report again, and saves its figures.
func Report(ctx context.Context, dir string, figures []report.FigureFile, options Options) error {
	return withRun(ctx, dir, func(folder *runfolder.Folder, run *results.Run) error {
		if err := saveReport(ctx, folder, run, options.Report, figures...); err != nil {
			return err
		}
		_, err := fmt.Fprintf(options.Out, "Wrote %s, and its figures in %s.\n", folder.Path(runfolder.ReportFile), folder.Path(runfolder.FiguresDir))
		return err
	})
}
