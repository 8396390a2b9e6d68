// Package placement puts further accounts on a fit's scale, without letting them shape it.
//
// A user's follows of the fitted accounts give their (θ, β) a posterior. Averaging over it,
// they follow an account at (α, φ) with some chance P. That account then has the likelihood
//
//	Π over followers of P / (1 − P)  ×  Π over all users of (1 − P)
//
// The second product is the same function for every account, and is tabulated once, so an
// account costs time in proportion to its followers. Users with no fitted follow drop out,
// which biases nothing. Regressing on the users' posterior means instead would shrink every
// account towards the middle.
package placement

import (
	"context"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/population"
)

// FewestFollowers is how many followers with a score an account needs, to be placed.
const FewestFollowers = 10

// Choose returns the accounts of f that can be placed, the most followed first. Enough of
// their followers follow one of the base, and they are neither in it nor already placed.
func Choose(f *model.Follows, base, placed []string) (names []string) {
	inBase, inPlaced := model.Positions(f.Accounts, base), model.Positions(f.Accounts, placed)
	followers := make([]int, len(f.Accounts))
	for user := range f.Len() {
		if slices.ContainsFunc(f.Of(user), func(j uint32) bool { return inBase[j] >= 0 }) {
			for _, j := range f.Of(user) {
				followers[j]++
			}
		}
	}
	var chosen []int
	for j, n := range followers {
		if n >= FewestFollowers && inBase[j] < 0 && inPlaced[j] < 0 {
			chosen = append(chosen, j)
		}
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return followers[b] - followers[a] })
	for _, j := range chosen {
		names = append(names, f.Accounts[j])
	}
	return names
}

// Place returns the fit with the given accounts added, as placed ones. base is the part of
// the fit that gives the users their posteriors. follows must have base's accounts and the
// new ones. The result does not depend on the workers.
func Place(
	ctx context.Context, fit, base *model.Fit, accounts []model.Account, follows *model.Follows,
	seed uint64, workers int,
) (*model.Fit, error) {
	reference := referenceOf(base)
	ofBase := follows.SelectAccounts(base.Names())
	cells, cellOf, err := population.Posteriors(ctx, base.Family, reference, ofBase, workers,
		func(c population.Cell) cell { return newCell(c, nodesFor(base.Family), reference.Gamma) })
	if err != nil {
		return nil, err
	}
	l := newLikelihood(base.Family, reference, cells, workers)
	s := newSampler(base, reference, ofBase, seed)

	out := &model.Fit{Family: fit.Family, Provenance: fit.Provenance, Accounts: slices.Clone(fit.Accounts)}
	for _, draw := range fit.Draws {
		out.Draws = append(out.Draws, draw.WithRoom(len(accounts)))
	}
	for _, account := range accounts {
		account.Placed = true
		out.Accounts = append(out.Accounts, account)
	}
	first := len(fit.Accounts)
	followers := followersOf(follows, out.Names()[first:], cellOf, s)
	iter.Iterator[[]follower]{MaxGoroutines: workers}.ForEachIdx(followers, func(i int, users *[]follower) {
		if ctx.Err() == nil {
			s.draw(out.Draws, first+i, accounts[i].Name, *users, l.approximate(*users))
		}
	})
	return out, context.Cause(ctx)
}

// referenceOf returns a typical draw, with a prior that suits every user.
func referenceOf(fit *model.Fit) model.Draw {
	reference := model.MeanDraw(fit.Draws)
	if fit.Scale != model.AllUsers { // its own prior on interest describes heavy followers alone
		reference = model.WideInterest.Apply([]model.Draw{reference}, fit.Scale)[0]
	}
	return reference
}

// follower is all that placing needs of a user. Looking it up by the user's number would miss
// the cache at each follow.
type follower struct {
	cell int32
	// noise is their stretch for each axis.
	noise [2]stretch
}

// followersOf returns the named accounts' followers among the users who have a cell.
func followersOf(f *model.Follows, names []string, cellOf []int32, s *sampler) [][]follower {
	column, followers := model.Positions(f.Accounts, names), make([][]follower, len(names))
	for user, cell := range cellOf {
		for _, j := range f.Of(user) {
			if i := column[j]; i >= 0 && cell >= 0 {
				id := f.Users.Bytes(user)
				followers[i] = append(followers[i], follower{cell, [2]stretch{s.stretchOf(id, 0), s.stretchOf(id, 1)}})
			}
		}
	}
	return followers
}
