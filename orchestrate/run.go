package orchestrate

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan/models"
)

// Options are what the command line adds to a job.
type Options struct {
	// FitOnly stops after stage one.
	FitOnly bool
	// Force replaces the finished results of a different job.
	Force bool
	// Out takes the summary, and Report the progress.
	Out    io.Writer
	Report *progress.Reporter
}

// Run does the jobs in turn, having checked all of them first.
func Run(ctx context.Context, jobs []*config.Config, options Options) error {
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
	options.Report = progress.New(io.Discard)
	for _, cfg := range jobs {
		j, err := prepare(ctx, cfg, options)
		if record, none := runfolder.ReadRecord(cfg.Output.Dir); err == nil && none == nil {
			err = j.claim.refusal(cfg.Output.Dir, record)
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

// job is a job whose input has been read and found good.
type job struct {
	plan  *fitPlan
	claim claim
	// follows holds every user, and the accounts that will be fitted.
	follows *model.Follows
}

// prepare does all that can find fault with the input, and writes nothing.
func prepare(ctx context.Context, cfg *config.Config, options Options) (*job, error) {
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return nil, err
	}
	in, err := readInput(ctx, cfg, nil, options.Report)
	if err != nil {
		return nil, err
	}
	in.tally.Add(model.UnobservedAccounts, len(in.Unobserved))
	plan := &fitPlan{Config: cfg, Source: source, Table: in.accountTable(model.TooFewFollowers)}
	if plan.Sample, err = in.drawSample(cfg.Sample, cfg.Seed); err != nil {
		return nil, err
	}
	var anchors config.Anchors
	if plan.Anchors, anchors, err = in.resolveAnchors(cfg.Anchors, plan.Sample.Accounts); err != nil {
		return nil, err
	}
	for _, name := range plan.Sample.Accounts {
		account := model.Account{Name: name}
		if entry, ok := in.directory.Find(name); ok {
			account.ID = entry.ID
		}
		plan.Accounts = append(plan.Accounts, account)
	}

	j := &job{plan: plan, claim: claim{config: cfg, input: in, force: options.Force, stageOne: &runfolder.StageOne{
		Key: plan.key(), Model: cfg.Stage1.Model, Sample: runfolder.SizeOf(plan.Sample), Left: anchors.Left, Right: anchors.Right,
	}}}
	if !options.FitOnly {
		j.follows = in.restrict(plan.Sample.Accounts)
		j.claim.stageTwo = describeStageTwo(cfg, j.claim.stageOne.Key, j.follows)
	}
	return j, nil
}

func (in *input) accountTable(unfitted model.Status) accountTable {
	return accountTable{in.accountRows(unfitted), in.directory.Has(accounts.PartyColumn), runfolder.DetailsOf(in.directory)}
}

// restrict returns the follows of the fitted accounts, and counts the others.
func (in *input) restrict(fitted []string) *model.Follows {
	follows := in.SelectAccounts(fitted)
	in.tally.Add(model.UnfittedFollows, len(in.Edges)-len(follows.Edges))
	return follows
}

func (j *job) run(ctx context.Context, options Options) error {
	folder, err := j.claim.open(ctx, false)
	if err != nil {
		return err
	}
	defer folder.Close()
	j.claim.input = nil // frees the follows of unfitted accounts

	saved, err := j.plan.fit(ctx, folder, options.Report)
	if err != nil {
		return err
	}
	if !options.FitOnly {
		err = finishStageTwo(ctx, j.plan.Config, saved.Fit, j.follows, folder, options.Report)
	} else if folder.Record.Status != runfolder.Scored {
		folder.Record.Status = runfolder.Fitted
		err = saveRecord(folder, options.Report)
	}
	if err != nil {
		return err
	}
	return conclude(ctx, folder, options)
}
