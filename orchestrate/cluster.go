package orchestrate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/perch/perch/internal/digest"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/slurm"
)

// queueOf returns the Slurm jobs of a run folder.
func queueOf(dir string, resources slurm.Resources) slurm.Queue {
	dir = realPath(dir)
	return slurm.Queue{Name: "perch-" + digest.Of(dir)[:10], LogDir: filepath.Join(dir, runfolder.SlurmDir), Resources: resources}
}

// liveJobs returns a folder's queued and running jobs. It asks Slurm only if the
// folder has work saved for a cluster, and this machine can ask.
func liveJobs(ctx context.Context, dir string) ([]string, error) {
	if q := queueOf(dir, slurm.Resources{}); runfolder.HasOrders(dir) && q.Check() == nil {
		return q.Live(ctx)
	}
	return nil, nil
}

// clusterJob is a job that Slurm runs.
type clusterJob struct {
	claim claim
	// plan is nil if the fit is given, and follows if no user is to be scored.
	plan    *fitPlan
	follows *model.Follows
	// place, if not nil, puts the given fit in the folder.
	place func(*runfolder.Folder) error
}

// run submits what the folder lacks, and waits for it unless told to detach.
func (j clusterJob) run(ctx context.Context, options Options) error {
	cfg := j.claim.config
	q := queueOf(cfg.Output.Dir, cfg.Executor.Resources)
	if options.DryRun {
		return j.describe(q, options.Out)
	}
	if err := q.Check(); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(realPath(cfg.Output.Dir)), 0o777); err != nil {
		return err
	}
	if detached, err := j.rejoin(ctx, q, options); detached || err != nil {
		return err
	}

	// The jobs need the folder's own lock, so the process that waits holds another.
	watch := flock.New(watchLock(cfg.Output.Dir))
	defer watch.Close()
	jobs, err := j.leaveOrders(ctx, watch)
	if err != nil {
		return err
	}
	if len(jobs) > 0 {
		ids, err := q.Submit(ctx, jobs)
		if err != nil {
			return err
		}
		if options.Detach && ctx.Err() == nil {
			_, err := fmt.Fprintf(options.Out, "Submitted jobs %s. See how they stand with: perch status %s\n", strings.Join(ids, ", "), slurm.Quote(cfg.Output.Dir))
			return err
		}
		options.Report.Notef("Submitted jobs %s. Ctrl-C cancels them.", strings.Join(ids, ", "))
		if err := cmp.Or(waitFor(ctx, q, cfg.Output.Dir, options.Report), j.outcome(q)); err != nil {
			return err
		}
	}
	record, err := runfolder.ReadRecord(cfg.Output.Dir)
	if err != nil {
		return err
	}
	return writeSummary(ctx, options.Out, cfg.Output.Dir, record)
}

func watchLock(dir string) string { return filepath.Join(dir, runfolder.WorkDir, "slurm.lock") }

func takeWatch(watch *flock.Flock, dir string) error {
	locked, err := watch.TryLock()
	if err == nil && !locked {
		return fault.Inputf("another perch is waiting for the Slurm jobs of %s; see them with \"perch status\"", dir)
	}
	return err
}

// rejoin waits for the jobs that an earlier command submitted for this same job.
func (j clusterJob) rejoin(ctx context.Context, q slurm.Queue, options Options) (detached bool, err error) {
	dir := j.claim.config.Output.Dir
	live, err := liveJobs(ctx, dir)
	if err != nil || len(live) == 0 {
		return false, err
	}
	if record, err := runfolder.ReadRecord(dir); err != nil || !j.claim.sameJob(record) {
		return false, stillQueued(dir)
	}
	if options.Detach {
		_, err := fmt.Fprintf(options.Out, "This job is already in Slurm's queue. See how it stands with: perch status %s\n", slurm.Quote(dir))
		return true, err
	}
	watch := flock.New(watchLock(dir))
	defer watch.Close()
	if err := takeWatch(watch, dir); err != nil {
		return false, err
	}
	options.Report.Notef("This job is already in Slurm's queue. Ctrl-C cancels it.")
	return false, waitFor(ctx, q, dir, options.Report)
}

func stillQueued(dir string) error {
	return fault.Inputf("Slurm still has jobs for %s; wait for them, or end them with: scancel --name=%s", dir, queueOf(dir, slurm.Resources{}).Name)
}

func waitFor(ctx context.Context, q slurm.Queue, dir string, report *progress.Reporter) error {
	record, err := runfolder.ReadRecord(dir)
	if err != nil {
		return err
	}
	if record.StageTwo == nil {
		return report.Run("Waiting for Slurm", 0, func(*progress.Step) error { return q.Wait(ctx, func() {}) })
	}
	parts := runfolder.PartsOf(dir, record)
	left := len(parts.Missing(0, parts.Count()))
	return report.Run("Waiting for Slurm", int64(left), func(step *progress.Step) error {
		return q.Wait(ctx, func() {
			now := min(left, len(parts.Missing(0, parts.Count())))
			step.Add(left - now)
			left = now
		})
	})
}

// describe prints the scripts of the whole job, and changes nothing.
func (j clusterJob) describe(q slurm.Queue, out io.Writer) error {
	record := &runfolder.Record{StageTwo: j.claim.stageTwo, Data: runfolder.SizeOf(j.claim.input.Follows)}
	if saved, err := runfolder.ReadRecord(j.claim.config.Output.Dir); err == nil && j.claim.sameJob(saved) {
		record = saved
	}
	jobs, err := j.missingJobs(record)
	if err == nil {
		_, err = io.WriteString(out, cmp.Or(q.Describe(jobs), "# Nothing is left to submit.\n"))
	}
	return err
}
