package analyze

import (
	"context"

	"github.com/perch/perch/analyze/covariate"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/groups"
	"github.com/perch/perch/analyze/regress"
	"github.com/perch/perch/analyze/results"
)

// Groups compares the groups that a file puts the users in.
func (s Session) Groups(ctx context.Context, users string, q groups.Question) error {
	if err := q.Check("--by"); err != nil {
		return err
	}
	in, err := s.inputs(covariate.UsualColumns)
	if err != nil {
		return err
	}
	return s.conduct(ctx, []string{users}, in.Columns, func(run *results.Run) (*finding.Finding, error) {
		return groups.Compare(ctx, run, in.At(users), q)
	})
}

// Regress regresses the users' positions on columns of a file.
func (s Session) Regress(ctx context.Context, users string, q regress.Question) error {
	if err := q.Check(); err != nil {
		return err
	}
	in, err := s.inputs(covariate.UsualColumns)
	if err != nil {
		return err
	}
	return s.conduct(ctx, []string{users}, in.Columns, func(run *results.Run) (*finding.Finding, error) {
		return regress.Fit(ctx, run, in.At(users), q)
	})
}
