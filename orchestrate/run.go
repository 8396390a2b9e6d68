package orchestrate

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/orchestrate/config"
)

// Options are what the command line adds to a job.
type Options struct {
	// FitOnly stops after stage one.
	FitOnly bool
	// Force replaces the finished results of a different job.
	Force bool
	// Detach returns once Slurm has the jobs. DryRun prints their scripts instead.
	Detach, DryRun bool
	// Out takes the summary, and Report the progress.
	Out    io.Writer
	Report *progress.Reporter
}

func (o Options) check(cfg *config.Config) error {
	if (o.Detach || o.DryRun) && cfg.Executor.Kind != config.Slurm {
		return fault.Inputf("--detach and --dry-run are for Slurm; set executor.kind: slurm, or leave them out")
	}
	return nil
}

// Run does the jobs in turn, having checked all of them first.
func Run(ctx context.Context, jobs []*config.Config, options Options) error {
	for _, cfg := range jobs {
		if err := options.check(cfg); err != nil {
			return err
		}
	}
	if len(jobs) > 1 {
		if err := checkJobs(ctx, jobs, options); err != nil {
			return err
		}
	}
	for _, cfg := range jobs {
		if len(jobs) > 1 {
			options.Report.Notef("Job %s", cfg.File)
		}
		j, err := prepare(ctx, cfg, options)
		if err == nil {
			err = j.run(ctx, options)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// checkJobs reads each job's data and lets them go, so that only one job's are
// in memory at a time.
func checkJobs(ctx context.Context, jobs []*config.Config, options Options) error {
	byFolder := map[string]string{}
	for _, cfg := range jobs {
		dir := realPath(cfg.Output.Dir)
		if other, taken := byFolder[dir]; taken {
			return fault.Inputf("%s and %s both write to %s; give each its own output.dir", other, cfg.File, cfg.Output.Dir)
		}
		byFolder[dir] = cfg.File
	}
	quiet := options
	quiet.Report = progress.New(io.Discard)
	for _, cfg := range jobs {
		j, err := prepare(ctx, cfg, quiet)
		if record, none := runfolder.ReadRecord(cfg.Output.Dir); err == nil && none == nil {
			err = j.claim.refusal(cfg.Output.Dir, record)
		}
		if err == nil {
			_, err = j.plan.load(ctx, options.Report)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", cfg.File, err)
		}
	}
	return nil
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the working folder is gone
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}
