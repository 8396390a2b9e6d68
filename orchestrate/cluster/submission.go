package cluster

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/perch/perch"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/internal/shell"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/orchestrate/slurm"
)

// Submission is the login node's side of a request.
type Submission struct {
	*Request
	// Detach says not to wait for the jobs.
	Detach bool
	Out    io.Writer
	Report *progress.Reporter
}

func (s Submission) dir() string { return s.Config.Output.Dir }

// newQueue returns the queue for new jobs, which may go to another cluster than the last did.
func (s Submission) newQueue() slurm.Queue {
	q := queueOf(s.dir())
	q.Cluster = ""
	q.Resources = s.Config.Executor.Resources
	return q
}

// Describe prints the scripts that Run would submit, and changes nothing.
func (s Submission) Describe() error {
	jobs, err := s.missingJobs(s.dir())
	if err != nil {
		return err
	}
	_, err = io.WriteString(s.Out, s.newQueue().Describe(jobs))
	return err
}

// Run submits the jobs that are missing, or joins those that the same command has
// submitted. Unless detached, it waits for them, and fails if they did.
func (s Submission) Run(ctx context.Context) error {
	if err := s.newQueue().Check(); err != nil {
		return err
	}
	live, err := LiveJobs(ctx, s.dir())
	if err != nil {
		return err
	}
	if len(live) > 0 {
		return s.rejoin(ctx)
	}
	return s.submit(ctx)
}

func (s Submission) rejoin(ctx context.Context) error {
	queued, err := ReadRequest(s.dir())
	if err != nil || queued.Fingerprint != s.Fingerprint {
		return busyError(s.dir())
	}
	if !s.Detach {
		lock, err := s.lockWaiting()
		if err != nil {
			return err
		}
		defer lock.Close()
	}
	return s.wait(ctx, queueOf(s.dir()), "This job is already in Slurm's queue.")
}

func (s Submission) submit(ctx context.Context) error {
	folder, err := runfolder.Create(s.dir(), runfolder.Alone)
	if err != nil {
		return err
	}
	defer folder.Close()
	lock, err := s.lockWaiting()
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := CheckIdle(ctx, s.dir()); err != nil { // another perch may have submitted before the lock was ours
		return err
	}
	jobs, err := s.missingJobs(s.dir())
	if err != nil {
		return err
	}
	if err := s.leaveRequest(ctx, folder, Step(jobs[0].Step)); err != nil {
		return err
	}
	folder.Close() // the jobs need it

	q := s.newQueue()
	ids, err := q.Submit(ctx, jobs)
	if err != nil {
		return err
	}
	if err := runfolder.Keep(s.dir(), runfolder.ClusterFile, q.Cluster); err != nil {
		return err
	}
	return s.wait(ctx, q, fmt.Sprintf("Submitted jobs %s, with logs in %s.", strings.Join(ids, ", "), q.LogDir))
}

// leaveRequest readies the folder for a chain of jobs that begins with the given step.
func (s Submission) leaveRequest(ctx context.Context, folder *runfolder.Folder, start Step) error {
	if start == Fit {
		// A node may have another environment, and no network to install from.
		cmdStan, err := s.Config.CmdStan.Setup().Ensure(ctx, s.Report)
		if err != nil {
			return err
		}
		s.Config.CmdStan.Path = cmdStan.Dir
	}
	if err := folder.ClaimLogs(perch.Version); err != nil {
		return err
	}
	if start == s.firstStep() {
		if err := folder.RemoveOrders(); err != nil {
			return err
		}
	}
	return folder.Keep(runfolder.RequestFile, s.Request)
}

// lockWaiting lets one process wait for a folder's jobs, which need the folder's own lock.
func (s Submission) lockWaiting() (*flock.Flock, error) {
	lock := flock.New(filepath.Join(s.dir(), runfolder.WorkDir, "slurm.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		err = fault.Inputf("another perch is waiting for the Slurm jobs of %s; see them with \"perch status\"", s.dir())
	}
	return lock, err
}

// wait says how things stand, and unless detached returns the outcome of the jobs. If ctx
// has ended, it cancels them either way.
func (s Submission) wait(ctx context.Context, q slurm.Queue, news string) error {
	if s.Detach && ctx.Err() == nil {
		_, err := fmt.Fprintf(s.Out, "%s See how things stand with: perch status %s\n", news, shell.Quote(s.dir()))
		return err
	}
	s.Report.Notef("%s Ctrl-C cancels the work.", news)
	err := s.Report.Run("Waiting for Slurm", 0, func(step *progress.Step) error {
		return q.Wait(ctx, func() { step.Explain(s.partsScored()) })
	})
	if err != nil {
		return err
	}
	return s.outcome(q)
}

// partsScored says how far the shards have come, or is "" if they are not at work.
func (s Submission) partsScored() string {
	record := s.handedOver(s.dir())
	if record == nil || record.Status == runfolder.Scored {
		return ""
	}
	parts := runfolder.PartsOf(s.dir(), record)
	return fmt.Sprintf("%d of %d parts scored", parts.Saved(), parts.Len())
}

// outcome explains why the request is not finished, once its jobs have ended.
func (s Submission) outcome(q slurm.Queue) error {
	if !Unfinished(s.dir()) {
		return nil
	}
	if err := Refusal(s.dir()); err != nil {
		return err
	}
	left, err := s.missingJobs(s.dir())
	if err != nil {
		return err
	}
	job := left[0]
	failed, log := "the "+job.Step+" job", q.Log(job.Step, "")
	if job.Tasks != nil {
		failed, log = fmt.Sprintf("the shards %v", job.Tasks), q.Log(job.Step, strconv.Itoa(job.Tasks[0]))
	}
	return plain.WithLog(fmt.Errorf("%s did not finish; the same command resubmits only what is missing "+
		"(raise executor.time or executor.memory if they ran out)", failed), log)
}
