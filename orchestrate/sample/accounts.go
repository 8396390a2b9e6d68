package sample

import (
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// Candidates marks the accounts of f that may enter stage one: the anchors, and then the
// most followed of those that scale.accounts admits, up to sample.accounts in all.
func Candidates(f *model.Follows, directory *accounts.Directory, cfg *config.Config) ([]bool, error) {
	// A party's most followed go in as anchors. All of them might leave room for no other party.
	const perParty = 10
	admits, err := admission(cfg.Scale.Accounts, directory, f.Accounts)
	if err != nil {
		return nil, err
	}
	followers, byFollowers := f.Followers(), make([]int, len(f.Accounts))
	for j := range byFollowers {
		byFollowers[j] = j
	}
	slices.SortStableFunc(byFollowers, func(a, b int) int { return followers[b] - followers[a] })

	chosen, room := make([]bool, len(f.Accounts)), cfg.Sample.Accounts
	take := func(most int, wanted func(account string) bool) {
		for _, j := range byFollowers {
			if most > 0 && !chosen[j] && wanted(f.Accounts[j]) {
				chosen[j] = true
				most--
				room--
			}
		}
	}
	r := roster{directory, f.Accounts}
	anchors := cfg.Anchors
	if len(anchors.Left)+len(anchors.Right) == 0 {
		anchors = r.commonAnchors(f.Accounts)
	}
	names := slices.Concat(anchors.Left, anchors.Right, cfg.Anchors.Bottom, cfg.Anchors.Top)
	for _, anchor := range names {
		matches, isName := r.match(anchor)
		share := max(min(perParty, cfg.Sample.Accounts/len(names)), 1)
		take(share, func(account string) bool { return matches[account] && (isName || admits(account)) })
	}
	take(room, admits)
	return chosen, nil
}

// admission returns the test that scale.accounts stands for.
func admission(rule string, directory *accounts.Directory, followed []string) (func(account string) bool, error) {
	if rule == config.AllAccounts {
		return func(string) bool { return true }, nil
	}
	admits, wanted := directory.Lists, "is in the account table"
	column, value, byColumn := strings.Cut(rule, "=")
	if byColumn {
		column, wanted = strings.TrimSpace(column), "has that value in the account table"
		admits = func(account string) bool {
			return accounts.Fold(directory.Value(account, column)) == accounts.Fold(value)
		}
	}
	switch {
	case directory.Path == "":
		return nil, fault.Inputf("scale.accounts: %s needs an account table; give input.accounts (--accounts)", rule)
	case byColumn && !directory.Has(column):
		return nil, fault.Inputf("scale.accounts: %s has no column %s; it has %s",
			directory.Path, column, strings.Join(directory.Columns, ", "))
	case !slices.ContainsFunc(followed, admits):
		return nil, fault.Inputf("scale.accounts: %s: no account of the follows, such as %s, %s",
			rule, followed[0], wanted)
	}
	return admits, nil
}
