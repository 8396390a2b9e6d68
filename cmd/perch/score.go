package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	library "github.com/perch/perch"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

func newScoreCommand() *cobra.Command {
	var (
		flags  jobFlags
		fitDir string
		user   []string
		place  bool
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
				return scoreList(cmd, job, fitDir, user)
			}
			job.Stage2.Place = job.Stage2.Place || place
			return orchestrate.Score(cmd.Context(), job, fitDir, shard, flags.options(cmd))
		}),
	}
	flags.addAll(cmd)
	cmd.Flags().StringVar(&fitDir, "fit", "", "the `folder` of a fit, or of a run")
	cmd.Flags().BoolVar(&place, "place", false, "also place the accounts that the fit lacks, and save the enlarged fit")
	cmd.Flags().StringSliceVar(&user, "user", nil, "print the score of someone who follows these `accounts`")
	const shardUsage = "score only shard `I/N` of the users, counted from 1; see \"perch merge\""
	cmd.Flags().Func("shard", shardUsage, func(text string) error {
		_, err := fmt.Sscanf(text+"\n", "%d/%d\n", &shard.Index, &shard.Count)
		if err != nil || shard.Index < 1 || shard.Index > shard.Count {
			return errors.New("write it as I/N, with I from 1 to N")
		}
		return nil
	})
	cobra.CheckErr(cmd.MarkFlagRequired("fit"))
	for _, other := range []string{"follows", "out", "shard", "place"} {
		cmd.MarkFlagsMutuallyExclusive("user", other)
	}
	return cmd
}

// scoreList prints the score of someone who follows the named accounts, as a row of the
// users' table. Any draws are further columns.
func scoreList(cmd *cobra.Command, job *config.Config, fitDir string, names []string) error {
	fit, err := library.OpenFit(cmd.Context(), fitDir,
		library.WithMethod(job.Stage2.Method), library.WithDraws(job.Stage2.Draws), library.WithSeed(job.Seed),
		library.WithInterestPrior(job.Stage2.InterestPrior), library.WithEnforce(job.Stage1.Enforce),
		library.WithAccountTable(job.Input.Accounts, job.Input.Encoding), library.WithUserDraws(job.Output.Draws))
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(names, fit.Has) {
		return fault.Inputf("--user: the fit has none of these accounts: %s; "+
			"name them by handle or id, as in its accounts.csv", strings.Join(names, ", "))
	}
	user, err := fit.Score(cmd.Context(), names...)
	if err != nil {
		return err
	}
	const id = "user"
	draws, err := fit.Draw(cmd.Context(), id, names...)
	if err != nil {
		return err
	}
	unknown := slices.DeleteFunc(names, func(name string) bool {
		return fit.Has(name) || strings.TrimSpace(name) == ""
	})
	if len(unknown) > 0 {
		reporter(cmd).Notef("Not in the fit, and left out: %s", strings.Join(unknown, ", "))
	}
	for _, warning := range fit.Warnings() {
		reporter(cmd).Notef("Warning: %s", plain.Text(warning))
	}
	layout := runfolder.UserLayout{InPlane: fit.Dimensions() == 2}
	columns := slices.Concat(layout.Columns(), layout.DrawColumns(job.Output.Draws))
	w := table.NewWriter(cmd.OutOrStdout(), table.CSVFormat, columns)
	layout.Write(w, []byte(id), user.Follows, &user.Score)
	for _, theta := range draws {
		w.Number(theta)
	}
	return w.Close()
}
