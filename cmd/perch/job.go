package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

const defaultJobFile = "config.yaml"

// jobFlags are the flags of the commands that take a job.
type jobFlags struct {
	config.Flags
	force, detach, dryRun bool
}

func (f *jobFlags) addSet(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.Set, "set", nil, "set a job file's `key=value`; repeatable")
}

func (f *jobFlags) addInput(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.Follows, "follows", nil, "the follows: a `file`, folder or glob; repeatable")
	flags.StringVar(&f.Accounts, "accounts", "", "the account table's `file`")
	f.addSet(cmd)
}

func (f *jobFlags) addAll(cmd *cobra.Command) {
	f.addInput(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.Out, "out", "", "the `folder` for the results")
	flags.BoolVar(&f.force, "force", false, "replace the finished results of a different job")
	flags.BoolVar(&f.detach, "detach", false, "on Slurm, return once the jobs are submitted")
	flags.BoolVar(&f.dryRun, "dry-run", false, "on Slurm, print the scripts and submit nothing")
}

func (f *jobFlags) options(cmd *cobra.Command) orchestrate.Options {
	o := options(cmd, f.force)
	o.Detach, o.DryRun = f.detach, f.dryRun
	return o
}

// load returns the job of each file. With none it takes config.yaml, if that
// exists, and otherwise the flags and variables alone.
func (f *jobFlags) load(cmd *cobra.Command, files []string) ([]*config.Config, error) {
	if len(files) == 0 {
		files = []string{""}
		if _, err := os.Stat(defaultJobFile); err == nil {
			files[0] = defaultJobFile
		}
	}
	jobs := make([]*config.Config, len(files))
	for i, file := range files {
		job, err := config.Load(cmd.Context(), file, f.Flags)
		if err != nil {
			return nil, err
		}
		if (f.detach || f.dryRun) && job.Executor.Kind != config.Slurm {
			return nil, fault.Inputf("--detach and --dry-run are for Slurm; " +
				"set executor.kind: slurm, or leave them out")
		}
		jobs[i] = job
	}
	return jobs, nil
}

// withJob makes a command's RunE from a function of its one job.
func (f *jobFlags) withJob(do func(*cobra.Command, *config.Config) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, files []string) error {
		jobs, err := f.load(cmd, files)
		if err != nil {
			return err
		}
		return do(cmd, jobs[0])
	}
}

func options(cmd *cobra.Command, force bool) orchestrate.Options {
	return orchestrate.Options{Force: force, Out: cmd.OutOrStdout(), Report: reporter(cmd)}
}

func reporter(cmd *cobra.Command) *progress.Reporter { return progress.New(cmd.ErrOrStderr()) }

// say prints a line of results.
func say(cmd *cobra.Command, format string, args ...any) error {
	_, err := fmt.Fprintln(cmd.OutOrStdout(), plain.Sprintf(format, args...))
	return err
}
