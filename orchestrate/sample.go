package orchestrate

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

const (
	// Under the published flat priors, σ_α and σ_φ have no proper posterior with
	// fewer accounts; the dense metric grows with the square of more.
	fewestAccounts, mostAccounts = 5, 4000
	// thinSample is the size under which intervals have proved too narrow.
	thinSample = 500
)

// drawSample chooses who enters stage one.
func (in *input) drawSample(rule config.Sample, seed uint32) (*model.Follows, error) {
	users, minFollows := chooseUsers(in.Follows, rule, seed)
	if len(users) < config.FewestUsers {
		if minFollows > 1 {
			return nil, fault.Inputf("only %d users follow %d or more accounts, and stage one needs %d; lower sample.min_follows",
				len(users), minFollows, config.FewestUsers)
		}
		return nil, fault.Inputf("the follows have %d users, and stage one needs at least %d; "+
			"collect more, or score them against a saved fit with \"perch score --fit DIR\"", len(users), config.FewestUsers)
	}
	sample := in.SelectUsers(users)
	var kept []string
	for j, followers := range sample.Followers() {
		if followers >= max(rule.MinFollowers, 1) {
			kept = append(kept, sample.Accounts[j])
		}
	}
	switch {
	case len(kept) < fewestAccounts:
		return nil, fault.Inputf("only %d of %d accounts have %d or more followers among the %d sampled users, and stage one needs %d; "+
			"lower sample.min_followers, or check that users and accounts are not swapped (input.user_column)",
			len(kept), len(in.Accounts), rule.MinFollowers, len(users), fewestAccounts)
	case len(kept) > mostAccounts:
		return nil, fault.Inputf("%d accounts would be fitted, and stage one takes at most %d; raise sample.min_followers, "+
			"or check that users and accounts are not swapped (input.user_column)", len(kept), mostAccounts)
	}
	sample = inPatternOrder(sample.SelectAccounts(kept))
	if n := sample.Users.Len(); n < config.FewestUsers {
		return nil, fault.Inputf("only %d sampled users follow an account with %d or more followers, and stage one needs %d; "+
			"lower sample.min_followers", n, rule.MinFollowers, config.FewestUsers)
	} else if n < thinSample {
		in.warnf("Stage one has only %d users, so its intervals may be too narrow. Collect more, or lower sample.min_follows.", n)
	}
	if _, pieces := sample.Pieces(); pieces > 1 {
		in.warnf("The sampled follow graph falls into %d pieces that share no follower, so the distances between pieces "+
			"are not measured. Add accounts that they both follow, or fit each piece alone.", pieces)
	}
	in.tally.Add(model.ThinAccounts, len(in.Accounts)-len(kept)-len(in.Unobserved))
	return sample, nil
}

// chooseUsers takes the informative users with the lowest hash of seed and id, so
// that the choice does not depend on the order of rows.
func chooseUsers(f *model.Follows, rule config.Sample, seed uint32) (users []int, minFollows int) {
	following := 0
	for user := range f.Users.Len() {
		following += min(f.Degree(user), 1)
	}
	if minFollows = 1; following > rule.Users {
		minFollows = max(rule.MinFollows, 1)
	}
	type candidate struct {
		hash uint64
		user int
	}
	var candidates []candidate
	bar := ^uint64(0)
	trim := func() {
		slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.user-b.user) })
		if len(candidates) >= rule.Users {
			candidates, bar = candidates[:rule.Users], candidates[rule.Users-1].hash
		}
	}
	for user := range f.Users.Len() {
		if f.Degree(user) < minFollows {
			continue
		}
		if hash := xxh3.HashSeed(f.Users.Bytes(user), uint64(seed)); hash <= bar {
			if candidates = append(candidates, candidate{hash, user}); len(candidates) >= 2*rule.Users {
				trim()
			}
		}
	}
	trim()
	for _, c := range candidates {
		users = append(users, c.user)
	}
	return users, minFollows
}

// inPatternOrder drops users with no follows, and sorts the rest by whom they
// follow. Stage one then gives the same draws whatever the users are called.
func inPatternOrder(f *model.Follows) *model.Follows {
	var users []int
	for user := range f.Users.Len() {
		if f.Degree(user) > 0 {
			users = append(users, user)
		}
	}
	slices.SortStableFunc(users, func(a, b int) int { return f.Row(a).Compare(f.Row(b)) })
	return f.SelectUsers(users)
}
