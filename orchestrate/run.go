package orchestrate

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan/models"
	"github.com/perch/perch/stan/stageone"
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
	family, err := source.Family()
	if err != nil {
		return nil, err
	}
	in, err := readInput(ctx, cfg, family, nil, options.Report)
	if err != nil {
		return nil, err
	}
	in.tally.Add(model.UnobservedAccounts, len(in.Unobserved))
	plan := &fitPlan{Config: cfg, Source: source, FitOnly: options.FitOnly, Table: in.accountTable(model.TooFewFollowers)}
	if plan.Sample, err = in.drawSample(cfg.Sample, cfg.Seed); err != nil {
		return nil, err
	}
	if err := cfg.Stage1.Algorithm.Check(plan.Sample); err != nil {
		return nil, err
	}
	if plan.Extras, err = readExtras(ctx, cfg, source, in.directory, plan.Sample.Accounts); err != nil {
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
		Approximate: cfg.Stage1.Algorithm == stageone.Laplace,
	}}}
	if !options.FitOnly {
		j.follows = in.restrict(plan.Sample.Accounts)
		j.claim.stageTwo = describeStageTwo(cfg, j.claim.stageOne.Key, j.follows)
	}
	return j, nil
}

// restrict returns the follows of the fitted accounts, and counts the others.
func (in *input) restrict(fitted []string) *model.Follows {
	follows := in.SelectAccounts(fitted)
	in.tally.Add(model.UnfittedFollows, len(in.Edges)-len(follows.Edges))
	return follows
}

func (j *job) run(ctx context.Context, options Options) error {
	// The model must prove good before anything in the folder is replaced.
	j.claim.before = func(r *runfolder.Record) error {
		if j.claim.sameFit(r) && r.FitHash != "" {
			return nil
		}
		if j.plan.Config.Executor.Kind == config.Slurm {
			_, err := j.plan.load(ctx, options.Report) // it is compiled where it will run
			return err
		}
		return j.plan.ready(ctx, options.Report)
	}
	if j.plan.Config.Executor.Kind == config.Slurm {
		return clusterJob{claim: j.claim, plan: j.plan, follows: j.follows}.run(ctx, options)
	}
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
	if options.FitOnly {
		return concludeFit(ctx, folder, options)
	}
	if err := finishStageTwo(ctx, j.plan.Config, saved, j.follows, folder, options.Report); err != nil {
		return err
	}
	return conclude(ctx, folder, options)
}

// concludeFit ends a job that is stage one alone.
func concludeFit(ctx context.Context, folder *runfolder.Folder, options Options) error {
	if folder.Record.Status != runfolder.Scored {
		folder.Record.Status = runfolder.Fitted
	}
	if err := cmp.Or(saveRecord(folder, options.Report), folder.RemoveOrders()); err != nil {
		return err
	}
	return conclude(ctx, folder, options)
}
