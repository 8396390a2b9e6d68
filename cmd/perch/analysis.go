package main

import (
	"errors"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/perch/perch/analyze"
	"github.com/perch/perch/analyze/covariate"
)

// analysisFlags are the flags of the commands that analyse a run.
type analysisFlags struct {
	json     bool
	encoding string
	columns  map[string]string
	centre   position
}

func (f *analysisFlags) addJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the tables as JSON")
}

func (f *analysisFlags) addAllButCentre(cmd *cobra.Command) {
	f.addJSON(cmd)
	cmd.Flags().StringVar(&f.encoding, "encoding", "", "the files' text `encoding`, if it is not UTF-8")
	cmd.Flags().StringToStringVar(&f.columns, "column", nil,
		"a column's usual name and its name in your files, as `USUAL=YOURS`")
}

func (f *analysisFlags) addAll(cmd *cobra.Command) {
	f.addAllButCentre(cmd)
	cmd.Flags().Var(&f.centre, "centre", "the position that parts left from right (default 0)")
}

// addCovariateFlags adds the flags that say how to read a file of what is known of users.
func addCovariateFlags(cmd *cobra.Command, q *covariate.Query, path *string) {
	flags := cmd.Flags()
	flags.StringVar(path, "users", "", "a `file` with a row for each user")
	flags.StringSliceVar(&q.Missing, "missing", nil, "further `cells` that stand for no value, such as 99 or refused")
	flags.IntVar(&q.MinUsers, "min-users", 10, "the fewest users for whom a group's or a level's estimate is given")
	cmd.MarkFlagsOneRequired("users")
}

func (f *analysisFlags) session(cmd *cobra.Command, dir string) analyze.Session {
	return analyze.Session{
		Dir: dir, Encoding: f.encoding, Columns: f.columns,
		Out: cmd.OutOrStdout(), JSON: f.json, Progress: reporter(cmd),
	}
}

// position is a flag that holds a place on the scale.
type position float64

func (p *position) Type() string   { return "number" }
func (p *position) String() string { return strconv.FormatFloat(float64(*p), 'g', -1, 64) }

func (p *position) Set(text string) error {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(math.Abs(x) <= 100) {
		return errors.New("give a position on the scale, such as -0.25")
	}
	*p = position(x)
	return nil
}
