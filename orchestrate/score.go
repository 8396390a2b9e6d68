package orchestrate

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/perch/perch/analyze/report"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/input"
)

// Shard is one of several processes that share a stage two, counted from 1. The
// zero value is the whole of it.
type Shard struct{ Index, Count int }

// Score is the pipeline from stage two on, against the fit in fitDir.
func Score(ctx context.Context, cfg *config.Config, fitDir string, shard Shard, options Options) error {
	if shard.Count == 0 && forSlurm(cfg, options) {
		return submit(ctx, cfg, fitDir, options)
	}
	j, err := readAgainstFit(ctx, cfg, fitDir, options)
	if err != nil {
		return err
	}
	if shard.Count > 0 {
		return j.scoreShard(ctx, shard)
	}
	folder, err := j.begin(ctx, runfolder.Alone)
	if err != nil {
		return err
	}
	defer folder.Close()
	if options.onNode() {
		return options.request.HandOver(folder, j.follows)
	}
	users, err := j.stageTwo(ctx, folder, j.saved.observed)
	if err != nil {
		return err
	}
	run := results.New(folder.Dir, folder.Record, j.saved.fit, j.saved.table, nil)
	if folder.Record.StageOne != nil { // the table and the checks are stage one's own
		run, err = results.Open(ctx, folder.Dir)
		if err != nil {
			return err
		}
	}
	return j.report(ctx, folder, run, users)
}

// savedFit is a fit that a job is given.
type savedFit struct {
	dir string
	fit *model.Fit
	// observed leaves out the accounts whose followers were not looked for, so that they
	// do not count as accounts that everybody declined to follow.
	observed *model.Fit
	table    runfolder.AccountTable
}

// readAgainstFit does all that can find fault with the input, and writes nothing.
func readAgainstFit(ctx context.Context, cfg *config.Config, fitDir string, options Options) (*job, error) {
	fit, err := runfolder.ReadUsableFit(ctx, fitDir, cfg.Stage1.Enforce)
	if err != nil {
		return nil, err
	}
	data, err := input.Read(ctx, cfg, fit.Family, fit.Known(), options.Report)
	if err != nil {
		return nil, err
	}
	observed := data.ObservedIn(fit)
	table := data.AccountTable(model.NotInFit)
	if cfg.Stage2.Place {
		fit, table, err = enlarge(ctx, cfg, fit, fit.Only(observed), data, options)
		if err != nil {
			return nil, err
		}
	}
	saved := &savedFit{
		fit: fit, observed: fit.Only(observed),
		table: table.With(fit.Estimates(cfg.Stage1.Limits())),
	}
	saved.dir, _ = fitdir.Locate(fitDir) // it has just been read
	data.Tally.Add(model.UnobservedAccounts, len(fit.Accounts)-len(saved.observed.Accounts))
	j, err := newJob(cfg, data, saved.observed.Names(), fit.Twins, options)
	if err != nil {
		return nil, err
	}
	if len(j.follows.Edges) == 0 {
		return nil, fault.Inputf("nobody in %s follows any of the fit's accounts, such as %s; name accounts as "+
			"the fit does, or give input.accounts a table with both their handles and ids",
			strings.Join(cfg.Input.Follows, ", "), fit.Accounts[0].Name)
	}
	j.saved, j.FitHash = saved, fitdir.Hash(fit)

	fitKey := j.FitHash
	record, err := runfolder.ReadRecord(cfg.Output.Dir)
	if err != nil || !record.SameFit(j.Job) {
		err = runfolder.CheckInputs(cfg.Output.Dir, []string{saved.dir, filepath.Join(saved.dir, fitdir.DrawsFile)})
	} else if record.Scale != nil {
		fitKey = record.Scale.Key // as "perch run" would key it
	}
	j.planStageTwo(fitKey, fit.Family)
	if record == nil || !record.SameFit(j.Job) || record.StageOne == nil { // or else stage one has them
		for _, text := range fit.Warnings {
			j.StageTwo.Warnings.Addf(model.Inherited, "%s", text)
		}
	}
	return j, err
}

// copyTo lets a run folder stand alone.
func (s *savedFit) copyTo(folder *runfolder.Folder) error {
	if dir := folder.Path(runfolder.FitDir); runfolder.RealPath(dir) != runfolder.RealPath(s.dir) {
		if err := fitdir.Write(dir, s.fit); err != nil {
			return err
		}
	}
	if folder.Record.StageOne != nil {
		return nil
	}
	return folder.WriteAccounts(s.table)
}

func (j *job) scoreShard(ctx context.Context, shard Shard) error {
	folder, err := j.begin(ctx, runfolder.WithShards)
	if err != nil {
		return err
	}
	defer folder.Close()
	if folder.Record.Status != runfolder.Scored {
		parts := runfolder.PartsOf(folder.Dir, folder.Record).Shard(shard.Index, shard.Count)
		if err := j.scoreParts(ctx, j.saved.observed, parts, 0); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(j.options.Out, "Shard %d of %d is scored. When all are, run \"perch merge\" on %s.\n",
		shard.Index, shard.Count, folder.Dir)
	return err
}

// Merge writes the users' table of a folder whose shards have all been scored.
func Merge(ctx context.Context, dir string, options Options) error {
	folder, err := runfolder.Open(dir, runfolder.Alone)
	if err != nil {
		return err
	}
	defer folder.Close()
	folder.Clock = options.Report
	if folder.Record.StageTwo == nil {
		return fault.Inputf("%s has no scores to merge; run \"perch score --shard I/N\" for each shard first", dir)
	}
	j := &job{options: options}
	var users *report.Census
	if folder.Record.Status != runfolder.Scored {
		users, err = j.mergeParts(ctx, folder)
		if err != nil {
			return err
		}
	}
	run, err := results.Open(ctx, dir)
	if err != nil {
		return err
	}
	if err := drawMerged(ctx, folder, run, options.Report); err != nil {
		return err
	}
	return j.report(ctx, folder, run, users)
}
