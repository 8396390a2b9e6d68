package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/perch/perch/analyze/compare"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/orchestrate"
)

func newCompareCommand() *cobra.Command {
	var (
		flags          jobFlags
		asJSON, unseen bool
	)
	cmd := &cobra.Command{
		Use:   "compare DIR DIR...",
		Short: "Show how far runs or fits agree with the first, and rank them on follows that none saw",
		Example: `  perch compare results party-results
  perch compare results party-results --follows follows.csv`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(flags.Follows) == 0 && (unseen || flags.Accounts != "" || len(flags.Set) > 0) {
				return fault.Inputf("--accounts, --set and --unseen are for ranking fits; add --follows FILE")
			}
			comparison, err := compare.Folders(cmd.Context(), dirs)
			if err != nil {
				return err
			}
			if len(flags.Follows) > 0 {
				jobs, err := flags.load(cmd, nil)
				if err != nil {
					return err
				}
				if err := orchestrate.Rank(cmd.Context(), comparison, jobs[0], unseen, flags.options(cmd)); err != nil {
					return err
				}
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(comparison.Runs)
			}
			return compare.Print(cmd.OutOrStdout(), comparison.Runs)
		},
	}
	flags.addInput(cmd)
	cmd.Flags().BoolVar(&unseen, "unseen", false, "vouch that a fit with no record of its users saw none of these")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, for scripts")
	return cmd
}
