// Package regress regresses the users' positions on what else is known of them.
package regress

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/covariate"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
)

// Question says what to regress θ on.
type Question struct {
	covariate.Query
	// Numeric and Categorical name the columns whose kind is not to be judged from their values.
	Numeric, Categorical []string
	// Reference gives, by column, the level that the others are set against.
	Reference map[string]string
	// Draws is how many plausible values of θ to write for each user, from Seed.
	Draws int
	Seed  uint64
}

// Check refuses a question that no file could answer.
func (q Question) Check() error {
	const mostDraws = 1000
	if err := q.Query.Check("--on"); err != nil {
		return err
	}
	categorical := slices.Concat(q.Categorical, slices.Sorted(maps.Keys(q.Reference)))
	for _, name := range slices.Concat(q.Numeric, categorical) {
		if !names(q.Columns, name) {
			return fault.Inputf("%s is given a kind or a reference level, but is not in --on; add it there", name)
		}
		if names(q.Numeric, name) && names(categorical, name) {
			return fault.Inputf("%s is in --numeric, and in --categorical or --reference; choose one", name)
		}
	}
	if q.Draws < 0 || q.Draws > mostDraws {
		return fault.Inputf("--draws must be from 0 to %d", mostDraws)
	}
	return nil
}

// names reports whether a list names a column.
func names(list []string, column string) bool {
	return slices.Contains(table.Keys(list), table.Key(column))
}

// Fit regresses θ on the question's columns.
func Fit(ctx context.Context, run *results.Run, in results.Input, q Question) (*finding.Finding, error) {
	fit, follows, err := run.Scored(ctx)
	if err != nil {
		return nil, err
	}
	t, err := covariate.Read(ctx, run, in, q.Query)
	if err != nil {
		return nil, err
	}
	f := run.NewFinding("regress", "Users' positions on "+strings.Join(q.Columns, ", "), true)
	terms, err := q.termsOf(t, f)
	if err != nil {
		return nil, err
	}
	likelihoods, err := run.Likelihoods(ctx, fit, follows, f)
	if err != nil {
		return nil, err
	}
	regression, err := likelihoods.Regress(ctx, terms.design(t))
	if err != nil {
		return nil, terms.explain(t.Path, err)
	}

	addCoefficients(f, terms, regression, t.Rows[finding.Matched])
	f.AddMatching(t.Matching)
	if q.Draws > 0 {
		addDraws(ctx, f, regression, &follows.Users, q)
	}
	return f, nil
}
