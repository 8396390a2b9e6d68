package orchestrate

import (
	"context"

	"github.com/perch/perch/analyze/change"
	"github.com/perch/perch/analyze/echo"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/source"
)

// Analysis holds what the commands that analyse a run have in common.
type Analysis struct {
	Options
	// Dir is the run folder that takes the findings.
	Dir  string
	JSON bool
	// Encoding is that of the files to read.
	Encoding string
}

func (a Analysis) input(path string) results.Input {
	return results.Input{Path: path, Encoding: a.Encoding}
}

// study is one analysis of a run.
type study func(*results.Run) (*finding.Finding, error)

// conduct saves nothing unless every study succeeds.
func (a Analysis) conduct(ctx context.Context, inputs []string, studies ...study) error {
	if err := source.CheckEncoding(a.Encoding); err != nil {
		return fault.Inputf("--encoding: %w", err)
	}
	return withRun(ctx, a.Dir, func(folder *runfolder.Folder, run *results.Run) error {
		findings := make([]*finding.Finding, len(studies))
		err := a.Report.Run("Analysing", 0, func(*progress.Step) (err error) {
			for i := 0; i < len(studies) && err == nil; i++ {
				findings[i], err = studies[i](run)
			}
			for i := 0; i < len(findings) && err == nil; i++ {
				err = findings[i].Save(ctx, folder, inputs)
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := saveReport(ctx, folder, run, a.Report); err != nil {
			return err
		}
		if a.JSON {
			return finding.PrintJSON(a.Out, findings)
		}
		return finding.Print(a.Out, a.Dir, findings)
	})
}

// Echo measures how far interactions stay on their side of centre.
func Echo(ctx context.Context, a Analysis, interactions string, centre float64) error {
	return a.conduct(ctx, []string{interactions}, func(run *results.Run) (*finding.Finding, error) {
		return echo.Measure(ctx, run, a.input(interactions), centre)
	})
}

// Change sets the analysis's run, and all earlier ones but the first, against the first.
func Change(ctx context.Context, a Analysis, earlier []string) error {
	seen := map[string]bool{realPath(a.Dir): true}
	var runs []*results.Run
	for _, dir := range earlier {
		if seen[realPath(dir)] {
			return fault.Inputf("%s is named twice; give a folder for each date", dir)
		}
		run, err := results.Open(ctx, dir)
		if err != nil {
			return err
		}
		seen[realPath(dir)], runs = true, append(runs, run)
	}
	return a.conduct(ctx, nil, func(last *results.Run) (*finding.Finding, error) { return change.Measure(ctx, append(runs, last)) })
}
