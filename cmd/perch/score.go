package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

func newScoreCommand() *cobra.Command {
	var (
		flags  jobFlags
		fitDir string
		user   []string
		shard  orchestrate.Shard
	)
	cmd := &cobra.Command{
		Use:   "score --fit DIR [JOB.yaml]",
		Short: "Score users against a saved fit (stage two); needs no CmdStan",
		Example: `  perch score --fit results --follows more.csv --out more-results
  perch score --fit results --user nytimes,maddow`,
		Args: cobra.MaximumNArgs(1),
		RunE: flags.withJob(func(cmd *cobra.Command, job *config.Config) error {
			if cmd.Flags().Changed("user") {
				if job.File == defaultJobFile && len(cmd.Flags().Args()) == 0 && flags.Accounts == "" {
					job.Input.Accounts = "" // the table of a job that merely lies here
				}
				return orchestrate.ScoreList(cmd.Context(), job, fitDir, user, options(cmd, false))
			}
			return orchestrate.Score(cmd.Context(), job, fitDir, shard, flags.options(cmd))
		}),
	}
	flags.addAll(cmd)
	cmd.Flags().StringVar(&fitDir, "fit", "", "the `folder` of a fit, or of a run")
	cmd.Flags().StringSliceVar(&user, "user", nil, "print the score of someone who follows these `accounts`")
	cmd.Flags().Func("shard", "score only shard `I/N` of the users, counted from 1; see \"perch merge\"", func(text string) error {
		_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &shard.Index, &shard.Count)
		if err != nil || shard.Index < 1 || shard.Index > shard.Count {
			return errors.New("write it as I/N, with I from 1 to N")
		}
		return nil
	})
	cobra.CheckErr(cmd.MarkFlagRequired("fit"))
	for _, other := range []string{"follows", "out", "shard"} {
		cmd.MarkFlagsMutuallyExclusive("user", other)
	}
	return cmd
}
