package orchestrate

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/digest"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/orchestrate/cluster"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/summary"
	"github.com/perch/perch/stan/models"
)

// forSlurm reports whether a job has yet to be handed to Slurm.
func forSlurm(cfg *config.Config, options Options) bool {
	return cfg.Executor.Kind == config.Slurm && !options.onNode()
}

// submit hands a job to Slurm, and waits for it unless told to detach. fitDir is the saved
// fit to score against, or "".
func submit(ctx context.Context, cfg *config.Config, fitDir string, options Options) error {
	request, err := newRequest(ctx, cfg, fitDir, options)
	if err != nil {
		return err
	}
	submission := cluster.Submission{Request: request, Detach: options.Detach, Out: options.Out, Report: options.Report}
	if options.DryRun {
		return submission.Describe()
	}
	if err := submission.Run(ctx); err != nil || options.Detach {
		return err
	}
	run, err := results.Open(ctx, cfg.Output.Dir)
	if err != nil {
		return err
	}
	return summary.Write(options.Out, run)
}

// newRequest finds what fault it can with a job short of reading its data.
func newRequest(ctx context.Context, cfg *config.Config, fitDir string, options Options) (*cluster.Request, error) {
	key, err := modelKey(ctx, cfg, fitDir)
	if err != nil {
		return nil, err
	}
	request := &cluster.Request{Config: cfg, FitDir: fitDir, FitOnly: options.FitOnly, Force: options.Force}
	return request, request.Identify(key)
}

// modelKey identifies the saved fit in fitDir, or without one the job's Stan program.
func modelKey(ctx context.Context, cfg *config.Config, fitDir string) (string, error) {
	if fitDir != "" {
		fit, err := runfolder.ReadUsableFit(ctx, fitDir, cfg.Stage1.Enforce)
		if err != nil {
			return "", err
		}
		return fitdir.Hash(fit), nil
	}
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return "", err
	}
	return digest.Of(source.Tokens()), nil
}

// Step takes one step of the request in the folder dir, on a cluster's node. shard counts
// from 1, and is for the step that scores.
func Step(ctx context.Context, dir string, step cluster.Step, shard int, options Options) error {
	request, err := cluster.ReadRequest(dir)
	if err != nil {
		return err
	}
	options.request, options.FitOnly, options.Force = request, request.FitOnly, request.Force
	return request.EndStep(dir, step, takeStep(ctx, dir, step, shard, options))
}

func takeStep(ctx context.Context, dir string, step cluster.Step, shard int, options Options) error {
	request := options.request
	if err := os.Chdir(request.WorkingDir); err != nil {
		return fault.Inputf("on the node: %w; submit the job from a folder that the nodes see", err)
	}
	cfg := request.Config
	cfg.Workers = cmp.Or(cfg.Workers, cfg.Executor.CPUs)
	switch step {
	case cluster.Fit:
		return pipeline(ctx, cfg, options)
	case cluster.Read:
		return Score(ctx, cfg, request.FitDir, Shard{}, options)
	case cluster.Score:
		return scoreOnNode(ctx, dir, shard, options)
	case cluster.Merge:
		return Merge(ctx, dir, options)
	}
	return fmt.Errorf("there is no step %q", step)
}

// scoreOnNode scores the users that the first job has left for a shard.
func scoreOnNode(ctx context.Context, dir string, shard int, options Options) error {
	folder, err := runfolder.Open(dir, runfolder.WithShards)
	if err != nil {
		return err
	}
	defer folder.Close()
	if folder.Record.Status == runfolder.Scored {
		return nil
	}
	parts, follows, err := options.request.ReadShard(folder, shard)
	if err != nil {
		return err
	}
	fit, err := folder.ReadFit(ctx)
	if err != nil {
		return err
	}
	j := &job{cfg: options.request.Config, options: options, follows: follows}
	return j.scoreParts(ctx, fit.Named(follows.Accounts), parts, parts.FirstUser(parts.From))
}
