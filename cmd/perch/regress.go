package main

import (
	"github.com/spf13/cobra"

	"github.com/perch/perch/analyze/regress"
)

func newRegressCommand() *cobra.Command {
	var (
		shared analysisFlags
		users  string
		q      regress.Question
	)
	cmd := &cobra.Command{
		Use:   "regress DIR --users FILE --on COLUMN,...",
		Short: "Regress the users' positions on their traits, corrected for shrinkage",
		Example: `  perch regress results --users panel.csv --on age,gender,education
  perch regress results --users panel.csv --on age,turnout --draws 20`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return shared.session(cmd, args[0]).Regress(cmd.Context(), users, q)
		},
	}
	shared.addAllButCentre(cmd)
	addCovariateFlags(cmd, &q.Query, &users)
	flags := cmd.Flags()
	flags.StringSliceVar(&q.Columns, "on", nil, "the `columns` to regress on")
	flags.StringSliceVar(&q.Numeric, "numeric", nil, "the `columns` that get one slope, though they look like codes")
	flags.StringSliceVar(&q.Categorical, "categorical", nil, "the `columns` whose numbers are levels")
	flags.StringToStringVar(&q.Reference, "reference", nil,
		"the level to set a column's others against, as `COLUMN=LEVEL` (default: the commonest)")
	flags.IntVar(&q.Draws, "draws", 0, "also save so many draws of each user's position, given the columns")
	flags.Uint64Var(&q.Seed, "seed", 1, "the random seed of the draws")
	cmd.MarkFlagsOneRequired("on")
	return cmd
}
