package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/perch/perch/analyze/compare"
)

func newCompareCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "compare DIR DIR...",
		Short: "Show how far runs agree with the first, with their diagnostics and times",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			runs, err := compare.Folders(cmd.Context(), dirs)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(runs)
			}
			return compare.Print(cmd.OutOrStdout(), runs)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, for scripts")
	return cmd
}
