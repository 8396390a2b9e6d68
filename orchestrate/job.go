package orchestrate

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	"github.com/perch/perch"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/cluster"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/input"
	"github.com/perch/perch/orchestrate/variant"
)

// Options are what the command line adds to a job.
type Options struct {
	// FitOnly scores no users.
	FitOnly bool
	// Force replaces the finished results of a different job.
	Force bool
	// Detach returns once Slurm has the jobs. DryRun prints their scripts instead.
	Detach, DryRun bool
	// Out takes the summary, and Report the progress.
	Out    io.Writer
	Report *progress.Reporter

	// request is set on a cluster's node, to the command that it carries out.
	request *cluster.Request
}

func (o Options) onNode() bool { return o.request != nil }

// job is a job whose input has been read and found good.
type job struct {
	cfg     *config.Config
	options Options
	// Job is what it asks of its folder.
	runfolder.Job
	// A job has either a plan for a fit, or a saved fit.
	plan  *plan
	saved *savedFit
	// follows holds every user's follows of the fitted accounts.
	follows *model.Follows
	// compiled is the plan's program, once that has been needed.
	compiled *variant.Compiled
}

// newJob returns a job that scores the data's follows of the fitted accounts, and has
// yet to be given its steps.
func newJob(cfg *config.Config, data *input.Data, fitted []string, twins []model.Twin, options Options) (*job, error) {
	merged := data.MergeTwins(twins)
	j := &job{cfg: cfg, options: options, follows: merged.SelectAccounts(fitted)}
	data.Tally.Add(model.UnfittedFollows, len(merged.Edges)-len(j.follows.Edges))
	j.Job = runfolder.Job{
		Versions: map[string]string{"perch": perch.Version, "go": runtime.Version()},
		Reading:  runfolder.Reading{Inputs: data.Digests, Data: runfolder.SizeOf(data.Follows), Dropped: data.Tally},
		Force:    options.Force,
	}
	text, err := json.Marshal(cfg)
	if err != nil {
		return nil, err
	}
	return j, json.Unmarshal(text, &j.Config)
}

// step returns the record of a step that the given sections of the job steer.
func (j *job) step(key string, sections []string) runfolder.Step {
	return runfolder.Step{Key: key, Settings: j.Config.Only(sections...), Reading: j.Reading}
}

// begin locks the job's folder, and makes it the job's.
func (j *job) begin(ctx context.Context, access runfolder.Access) (_ *runfolder.Folder, err error) {
	if !j.options.onNode() {
		if err := cluster.CheckIdle(ctx, j.cfg.Output.Dir); err != nil {
			return nil, err
		}
	}
	folder, err := runfolder.Create(j.cfg.Output.Dir, access)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			folder.Close()
		}
	}()
	folder.Clock = j.options.Report
	if err := folder.Admit(j.Job); err != nil {
		return nil, err
	}
	if err := j.checkProgram(ctx, folder.Record); err != nil {
		return nil, err
	}
	aside, err := folder.Begin(ctx, j.Job)
	if err != nil {
		return nil, err
	}
	const kept = "The table of %s was edited, or made under other settings. It is kept as %s.\n"
	if aside.Users != "" {
		fmt.Fprintf(j.options.Out, kept, "users", plain.Text(aside.Users))
	}
	if aside.Draws != "" {
		fmt.Fprintf(j.options.Out, kept, "draws", plain.Text(aside.Draws))
	}
	if j.StageTwo != nil {
		if err := folder.KeepFollows(j.follows); err != nil {
			return nil, err
		}
	}
	if j.saved != nil {
		return folder, j.saved.copyTo(folder)
	}
	return folder, folder.KeepSeen(j.seen())
}

// checkProgram has a program that is to run prove good, before anything is replaced.
func (j *job) checkProgram(ctx context.Context, record *runfolder.Record) error {
	if j.plan == nil || record.SameStageOne(j.Job) && (record.FitHash != "" || record.StageOne.Diagnostics != nil) {
		return nil
	}
	return j.compile(ctx)
}

// compile builds the program, once. It refuses one that could not score the users.
func (j *job) compile(ctx context.Context) (err error) {
	if j.compiled == nil {
		j.compiled, err = j.plan.Program.Compile(ctx, j.cfg, j.options.Report)
	}
	if err != nil || j.options.FitOnly {
		return err
	}
	return j.compiled.CheckFamily()
}
