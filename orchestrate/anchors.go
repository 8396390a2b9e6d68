package orchestrate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan/stageone"
)

// commonParties orient a job that names no anchors.
var commonParties = config.Anchors{
	Left:  []string{"d", "dem", "democrat", "democrats", "democratic", "left", "liberal"},
	Right: []string{"r", "rep", "republican", "republicans", "gop", "right", "conservative"},
}

// resolveAnchors gives each fitted account its side. It also returns the anchors
// that it used, which are the common party labels if the job names none.
func (in *input) resolveAnchors(named config.Anchors, fitted []string) (stageone.Anchors, config.Anchors, error) {
	if len(named.Left)+len(named.Right) == 0 {
		named = in.commonAnchors(fitted)
	}
	sides := make(stageone.Anchors, len(fitted))
	byName := make([]bool, len(fitted)) // an account's own name outranks its party
	for _, group := range []struct {
		key     string
		anchors []string
		side    stageone.Side
	}{{"anchors.left", named.Left, stageone.Left}, {"anchors.right", named.Right, stageone.Right}} {
		for _, anchor := range group.anchors {
			matches, isName := in.matchAnchor(anchor)
			if len(matches) == 0 {
				return nil, named, fault.Inputf("%s: %q is no account in the follows, and no party of one; %s", group.key, anchor, in.anchorAdvice())
			}
			for j, account := range fitted {
				if !matches[account] || byName[j] && !isName {
					continue
				}
				if sides[j] == -group.side && byName[j] == isName {
					return nil, named, fault.Inputf("%s: %q is also in anchors.left; keep it on one side", group.key, anchor)
				}
				sides[j], byName[j] = group.side, isName
			}
		}
		if len(group.anchors) > 0 && !slices.Contains(sides, group.side) {
			return nil, named, fault.Inputf("%s: no account of %s has enough sampled followers to be fitted; "+
				"lower sample.min_followers, or choose other anchors", group.key, strings.Join(group.anchors, ", "))
		}
	}
	switch {
	case len(named.Left)+len(named.Right) == 0:
		in.warnf("There are no anchors, so the sign of the scale is arbitrary: %s was put left of the average account. "+
			"Set anchors.left and anchors.right.", fitted[0])
	case !sides.TwoSided():
		in.warnf("The anchors are all on one side, so the other accounts stood in for the other. Name anchors on both.")
	}
	return sides, named, nil
}

// commonAnchors returns the fitted accounts' parties that have a common label,
// if both sides have one.
func (in *input) commonAnchors(fitted []string) (found config.Anchors) {
	for _, party := range in.parties(fitted) {
		if slices.Contains(commonParties.Left, strings.ToLower(party)) {
			found.Left = append(found.Left, party)
		} else if slices.Contains(commonParties.Right, strings.ToLower(party)) {
			found.Right = append(found.Right, party)
		}
	}
	if len(found.Left) == 0 || len(found.Right) == 0 {
		return config.Anchors{}
	}
	return found
}

// matchAnchor returns the accounts of a party, or failing that the one so named.
func (in *input) matchAnchor(anchor string) (matches map[string]bool, isName bool) {
	matches = map[string]bool{}
	for _, account := range in.Accounts {
		if accounts.Fold(in.directory.Value(account, accounts.PartyColumn)) == accounts.Fold(anchor) {
			matches[account] = true
		}
	}
	if len(matches) > 0 {
		return matches, false
	}
	if entry, ok := in.directory.Find(anchor); ok {
		anchor = entry.Name
	}
	exact := slices.Contains(in.Accounts, anchor)
	for _, account := range in.Accounts {
		if account == anchor || !exact && accounts.Fold(account) == accounts.Fold(anchor) {
			matches[account] = true
		}
	}
	return matches, true
}

// parties returns the parties of some accounts, the largest first.
func (in *input) parties(of []string) []string {
	sizes := map[string]int{}
	for _, account := range of {
		sizes[in.directory.Value(account, accounts.PartyColumn)]++
	}
	delete(sizes, "")
	return slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
}

func (in *input) anchorAdvice() string {
	parties := in.parties(in.Accounts)
	if len(parties) == 0 {
		return "name accounts, or give input.accounts a table with the columns account and party"
	}
	return fmt.Sprintf("list accounts or parties, as in [%s]", strings.Join(parties[:min(len(parties), 12)], ", "))
}
