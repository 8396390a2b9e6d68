package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/analyze/groups"
)

func newGroupsCommand() *cobra.Command {
	var (
		shared analysisFlags
		users  string
		q      groups.Question
	)
	cmd := &cobra.Command{
		Use:   "groups DIR --users FILE --by COLUMN,...",
		Short: "Compare the positions of groups of users, corrected for shrinkage",
		Example: `  perch groups results --users panel.csv --by gender
  perch groups results --users panel.csv --by state,age_band --account SenatorCollins`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			q.Centre = float64(shared.centre)
			return shared.session(cmd, args[0]).Groups(cmd.Context(), users, q)
		},
	}
	shared.addAll(cmd)
	addCovariateFlags(cmd, &q.Query, &users)
	flags := cmd.Flags()
	flags.StringSliceVar(&q.Columns, "by", nil, "the `columns` whose values make a group")
	flags.StringVar(&q.Account, "account", "", "give the shares on either side of the account with this `name`")
	flags.StringVar(&q.Versus, "versus", "",
		"the `group` to take gaps from (default: each of up to 10 groups, or else the largest)")
	cmd.MarkFlagsOneRequired("by")
	cmd.MarkFlagsMutuallyExclusive("centre", "account")
	return cmd
}
