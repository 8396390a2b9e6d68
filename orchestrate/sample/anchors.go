package sample

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// Anchors orient the scale.
type Anchors struct {
	// Anchors are those that were used: the job's, or else the common party labels.
	config.Anchors
	// Sides has one for each fitted account.
	Sides    model.PlaneAnchors
	Warnings model.Warnings
}

// FindAnchors gives each of the sample's accounts its side. followed names every account
// of the follows.
func (s Sample) FindAnchors(named config.Anchors, directory *accounts.Directory, followed []string) (Anchors, error) {
	r, fitted := roster{directory, followed}, s.Accounts
	if err := r.checkParties(named, fitted); err != nil {
		return Anchors{}, err
	}
	if len(named.Left)+len(named.Right) == 0 {
		common := r.commonAnchors(fitted)
		named.Left, named.Right = common.Left, common.Right
	}
	first, err := s.sides(r, end{"anchors.left", named.Left}, end{"anchors.right", named.Right})
	if err != nil {
		return Anchors{}, err
	}
	second, err := s.sides(r, end{"anchors.bottom", named.Bottom}, end{"anchors.top", named.Top})
	if err != nil {
		return Anchors{}, err
	}
	a := Anchors{Anchors: named, Sides: model.PlaneAnchors{First: first, Second: second}}
	switch {
	case len(named.Left)+len(named.Right) == 0:
		a.Warnings.Addf(model.WeakAnchors, "There are no anchors, so the sign of the scale is arbitrary: "+
			"%s was put left of the average account. Set anchors.left and anchors.right.", fitted[0])
	case !first.TwoSided():
		a.Warnings.Addf(model.WeakAnchors, "The anchors are all on one side, so the other accounts stood in "+
			"for the other. Name anchors on both.")
	}
	if party := r.sharedParty(first, fitted); party != "" {
		a.Warnings.Addf(model.WeakAnchors, "The anchors on both sides are of one party, %s, so the scale may be "+
			"mirrored, or measure differences within that party. Name anchors of opposing parties.", party)
	}
	return a, nil
}

// end is the anchors at one end of an axis, with their key in the job.
type end struct {
	key     string
	anchors []string
}

// sides gives each of the sample's accounts its side on one axis.
func (s Sample) sides(r roster, low, high end) (model.Anchors, error) {
	sides := make(model.Anchors, len(s.Accounts))
	byName := make([]bool, len(s.Accounts)) // an account's own name outranks its party
	for i, e := range []end{low, high} {
		side := []model.Side{model.Left, model.Right}[i]
		for _, anchor := range e.anchors {
			matches, isName := r.match(anchor)
			if len(matches) == 0 {
				return nil, fault.Inputf("%s: %q is no account in the follows, and no party of one; %s",
					e.key, anchor, r.advice())
			}
			for _, twin := range s.Twins {
				matches[twin.Of] = matches[twin.Of] || isName && matches[twin.Name]
			}
			for j, account := range s.Accounts {
				if !matches[account] || byName[j] && !isName {
					continue
				}
				if sides[j] == -side && byName[j] == isName {
					return nil, fault.Inputf("%s: %q is also in %s; keep it on one side", e.key, anchor, low.key)
				}
				sides[j], byName[j] = side, isName
			}
		}
		if len(e.anchors) > 0 && !slices.Contains(sides, side) {
			return nil, fault.Inputf("%s: no account of %s has enough sampled followers to be fitted; "+
				"lower sample.min_followers, or choose other anchors", e.key, strings.Join(e.anchors, ", "))
		}
	}
	return sides, nil
}

// Check warns if the accounts' positions do not bear the anchors out.
func (a Anchors) Check(phi []float64) (w model.Warnings) {
	// Anchors that are closer than this, in sds of the accounts, are not of opposing camps.
	const leastGap = 0.75
	sides := a.Sides.First
	if !sides.TwoSided() {
		return nil
	}
	bySide := map[model.Side][]float64{}
	for j, side := range sides {
		bySide[side] = append(bySide[side], phi[j])
	}
	left, right := stat.Mean(bySide[model.Left], nil), stat.Mean(bySide[model.Right], nil)
	mean, sd := stat.MeanStdDev(phi, nil)
	oneSide := left > max(mean, 0) || right < min(mean, 0)
	switch separation := sides.Separation(phi); {
	case separation < model.GoodSeparation:
		w.Addf(model.WeakAnchors, "The anchors do not separate: a left anchor lies left of a right one in only "+
			"%.0f%% of pairs, so the scale may measure something other than left and right. "+
			"Check the anchors, and the accounts at its ends.", 100*separation)
	case oneSide || right-left < leastGap*sd:
		w.Addf(model.WeakAnchors, "The left and right anchors stand close together or on one side of the scale, "+
			"so it may be mirrored. Name anchors from its two ends.")
	}
	return w
}

// roster holds the accounts that an anchor may name.
type roster struct {
	directory *accounts.Directory
	followed  []string
}

// checkParties refuses accounts that are all of one party, unless anchors on both sides
// name accounts, which shows that a scale within the party is meant.
func (r roster) checkParties(named config.Anchors, fitted []string) error {
	party := r.party(fitted[0])
	isAccount := func(anchor string) bool {
		matches, isName := r.match(anchor)
		return isName && len(matches) > 0
	}
	meant := slices.ContainsFunc(named.Left, isAccount) && slices.ContainsFunc(named.Right, isAccount)
	if party == "" || meant || slices.ContainsFunc(fitted, func(a string) bool { return r.party(a) != party }) {
		return nil
	}
	return fault.Inputf("all %d accounts that can be fitted are of one party, %s, so the data have no left and right. "+
		"Add the followers of other parties' accounts; or, for a scale within the party, "+
		"name an account in each of anchors.left and anchors.right", len(fitted), party)
}

// sharedParty returns the party that is on both sides and is all of one side, or "".
func (r roster) sharedParty(sides model.Anchors, fitted []string) string {
	parties := map[model.Side]map[string]bool{model.Left: {}, model.Unknown: {}, model.Right: {}}
	for j, side := range sides {
		parties[side][r.party(fitted[j])] = true
	}
	left, right := parties[model.Left], parties[model.Right]
	for party := range left {
		if right[party] && min(len(left), len(right)) == 1 {
			return party
		}
	}
	return ""
}

func (r roster) party(account string) string { return r.directory.Value(account, accounts.PartyColumn) }

// commonAnchors returns the fitted accounts' parties that have a common label,
// if both sides have one.
func (r roster) commonAnchors(fitted []string) (found config.Anchors) {
	for _, party := range r.parties(fitted) {
		if slices.Contains(accounts.LeftParties, strings.ToLower(party)) {
			found.Left = append(found.Left, party)
		} else if slices.Contains(accounts.RightParties, strings.ToLower(party)) {
			found.Right = append(found.Right, party)
		}
	}
	if len(found.Left) == 0 || len(found.Right) == 0 {
		return config.Anchors{}
	}
	return found
}

// match returns the accounts of a party, or failing that the one so named.
func (r roster) match(anchor string) (matches map[string]bool, isName bool) {
	matches = map[string]bool{}
	for _, account := range r.followed {
		if accounts.Fold(r.party(account)) == accounts.Fold(anchor) {
			matches[account] = true
		}
	}
	if len(matches) > 0 {
		return matches, false
	}
	if entry, ok := r.directory.Find(anchor); ok {
		anchor = entry.Name
	}
	exact := slices.Contains(r.followed, anchor)
	for _, account := range r.followed {
		if account == anchor || !exact && accounts.Fold(account) == accounts.Fold(anchor) {
			matches[account] = true
		}
	}
	return matches, true
}

// parties returns the parties of some accounts, the largest first.
func (r roster) parties(of []string) []string {
	sizes := map[string]int{}
	for _, account := range of {
		sizes[r.party(account)]++
	}
	delete(sizes, "")
	return slices.SortedFunc(maps.Keys(sizes), func(a, b string) int {
		return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b))
	})
}

func (r roster) advice() string {
	parties := r.parties(r.followed)
	if len(parties) == 0 {
		return fmt.Sprintf("name accounts, such as %s, or give input.accounts a table with the columns account and "+
			"party",
			r.followed[0])
	}
	return fmt.Sprintf("list accounts, such as %s, or parties, as in [%s]",
		r.followed[0], strings.Join(parties[:min(len(parties), 12)], ", "))
}
