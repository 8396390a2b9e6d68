package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/orchestrate"
	"github.com/perch/perch/orchestrate/config"
)

func newImportCommand() *cobra.Command {
	var flags jobFlags
	cmd := &cobra.Command{
		Use:   "import FILE --out DIR",
		Short: "Turn a posterior saved by R, such as that of tweetscores, into a fit",
		Long: `Import reads tweetscores' posterior_samples.rdata, or a replication archive's list
of samples. A list that does not name its accounts takes the names, in order, from
the rows of --accounts.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := config.Load(cmd.Context(), "", flags.Flags)
			if err != nil {
				return err
			}
			return orchestrate.Import(cmd.Context(), job, args[0], flags.Out, options(cmd, flags.force))
		},
	}
	cmd.Flags().StringVar(&flags.Out, "out", "", "the `folder` for the fit")
	cmd.Flags().StringVar(&flags.Accounts, "accounts", "", "the account table's `file`")
	cmd.Flags().BoolVar(&flags.force, "force", false, "replace another fit")
	flags.addSet(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}
