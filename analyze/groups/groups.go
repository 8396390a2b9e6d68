// Package groups compares the positions of groups of users.
package groups

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/pool"

	"github.com/perch/perch/analyze/covariate"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model/latent"
)

// Question says which groups to compare. A group has one value in each of the query's columns.
type Question struct {
	covariate.Query
	// Shares are taken either side of Account, or of Centre if that is "".
	Centre  float64
	Account string
	// Versus, if not "", names the group that gaps are taken from.
	Versus string
}

type group struct {
	name  string
	users []int32
	latent.Group
}

// Compare describes each group that is large enough, and gives the gaps between them.
//
// It gives nothing for all users together, from which a small group would follow by subtraction.
func Compare(ctx context.Context, run *results.Run, in results.Input, q Question) (*finding.Finding, error) {
	fit, follows, err := run.Scored(ctx)
	if err != nil {
		return nil, err
	}
	cut, err := q.cut(run, fit)
	if err != nil {
		return nil, err
	}
	t, err := covariate.Read(ctx, run, in, q.Query)
	if err != nil {
		return nil, err
	}
	groups, err := q.groupsOf(t)
	if err != nil {
		return nil, err
	}
	pairs, err := q.pairs(groups)
	if err != nil {
		return nil, err
	}
	f := run.NewFinding("groups", "Users by "+strings.Join(q.Columns, " and "), true)
	likelihoods, err := run.Likelihoods(ctx, fit, follows, f)
	if err != nil {
		return nil, err
	}
	if err := describe(ctx, likelihoods, groups, cut.at); err != nil {
		return nil, err
	}
	if cut.isAccount {
		cut.position /= likelihoods.Unit()
	}

	addMeans(f, groups)
	addGaps(f, pairs)
	addShares(f, groups, cut)
	f.AddMatching(t.Matching)
	f.Figures = append(f.Figures, figureOf(groups, cut))
	return f, nil
}

// groupsOf returns the groups that are large enough, in order of name.
func (q Question) groupsOf(t *covariate.Table) ([]*group, error) {
	withheld := finding.Outcome(plain.Sprintf("in a group of fewer than %d users", q.MinUsers))
	t.LeaveOut(withheld, func(p covariate.Profile) bool { return len(p.Users) < q.MinUsers })
	if err := t.Require(q.MinUsers, "group by fewer or coarser columns, or lower --min-users"); err != nil {
		return nil, err
	}
	order := covariate.NaturalOrder()
	slices.SortFunc(t.Profiles, func(a, b covariate.Profile) int {
		return slices.CompareFunc(a.Values, b.Values, order)
	})
	groups := make([]*group, len(t.Profiles))
	for i, p := range t.Profiles {
		groups[i] = &group{name: strings.Join(p.Values, ", "), users: p.Users}
	}
	return groups, nil
}

func describe(ctx context.Context, likelihoods *latent.Likelihoods, groups []*group, cut latent.Cut) error {
	workers := pool.New().WithMaxGoroutines(runtime.GOMAXPROCS(0)).WithContext(ctx).WithCancelOnError().WithFirstError()
	for _, g := range groups {
		workers.Go(func(ctx context.Context) (err error) {
			g.Group, err = likelihoods.Describe(ctx, g.users, cut)
			if err != nil {
				return fmt.Errorf("the group %.60q: %w", g.name, err)
			}
			return nil
		})
	}
	return workers.Wait()
}

// pair is two groups, whose gap is the first's mean less the second's.
type pair struct{ group, versus *group }

// pairs returns every pair of a few groups. Many are each set against the largest.
func (q Question) pairs(groups []*group) (pairs []pair, err error) {
	const few = 10
	if q.Versus == "" && len(groups) <= few {
		for i, versus := range groups {
			for _, g := range groups[i+1:] {
				pairs = append(pairs, pair{g, versus})
			}
		}
		return pairs, nil
	}
	versus := slices.MaxFunc(groups, bySize)
	if q.Versus != "" {
		i := slices.IndexFunc(groups, func(g *group) bool { return covariate.Same(g.name, q.Versus) })
		if i < 0 {
			return nil, fault.Inputf("--versus %.60q: fewer than %d users are in it; name a group such as %.60q",
				q.Versus, q.MinUsers, versus.name)
		}
		versus = groups[i]
	}
	for _, g := range groups {
		if g != versus {
			pairs = append(pairs, pair{g, versus})
		}
	}
	return pairs, nil
}

func bySize(a, b *group) int { return len(a.users) - len(b.users) }
