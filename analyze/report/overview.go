package report

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/analyze/validate"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// overview is the page's first screen, but for the verdict.
type overview struct {
	Title             string
	Finding, Coverage paragraph
	Evidence          []evidence
}

// evidence is the main result of a validation, and the name of its section.
type evidence struct{ Lead, Section string }

func evidenceIn(findings []*finding.Finding) (all []evidence) {
	for _, f := range findings {
		if lead := validate.Lead(f); lead != "" {
			all = append(all, evidence{lead, f.Name})
		}
	}
	return all
}

func summarise(run *results.Run, scored int, findings []*finding.Finding) overview {
	o := overview{Title: title(run, scored), Evidence: evidenceIn(findings)}
	o.Finding.describeParties(run.Fitted())
	first, last := slices.MinFunc(run.Defining(), byPosition), slices.MaxFunc(run.Defining(), byPosition)
	o.Finding.say("The accounts that shaped the scale run from %s to %s.",
		withPosition(displayName(run, first), first.Phi), withPosition(displayName(run, last), last.Phi))
	o.Coverage.countAccounts(run)
	o.Coverage.countUsers(run.Record.Data.Users, scored)
	return o
}

func title(run *results.Run, scored int) string {
	who := plain.Count(len(run.Fitted()), "account")
	if scored > 0 {
		who += " and " + plain.Count(scored, "user")
	}
	// A folder that was only scored may hold one person, and be named after them.
	if run.Record.StageOne == nil {
		return who + " on the scale of a saved fit"
	}
	return dataName(run) + ": " + who + " on a left–right scale"
}

// dataName returns the name of the run's folder or, if that is the default, of its follows.
// One of several files may be named after a user.
func dataName(run *results.Run) string {
	const defaultFolder = "results"
	folder := filepath.Base(runfolder.RealPath(run.Dir))
	if follows := decode(run.Record.StageOne.Settings).Input.Follows; folder == defaultFolder && len(follows) == 1 {
		return filepath.Base(follows[0])
	}
	return folder
}

func displayName(run *results.Run, a model.AccountEstimate) string {
	return cmp.Or(fullName(run, a), a.Account)
}

func withPosition(name string, phi float64) string {
	return name + "\u00a0(" + plain.Signed(phi, 2) + ")"
}

// describeParties gives the order of the largest parties, and how far the two largest overlap.
func (p *paragraph) describeParties(accounts []model.AccountEstimate) {
	const mostParties, fewestAccounts = 10, 3
	parties := slices.DeleteFunc(groupBy(accounts, len(accounts), partyOf), func(g group) bool {
		return g.name == "" || len(g.accounts) < fewestAccounts
	})
	if len(parties) < 2 {
		return
	}
	which := "parties"
	if len(parties) > mostParties {
		which = plain.Sprintf("%d largest parties", mostParties)
		parties = parties[:mostParties]
	}
	var order []string
	for _, party := range slices.SortedStableFunc(slices.Values(parties), byMedian) {
		order = append(order, withPosition(party.name, party.median()))
	}
	p.say("From left to right, by their median account, the %s are %s.", which, series(order))
	pair := slices.SortedStableFunc(slices.Values(parties[:2]), byMedian)
	p.say("In %s of the pairs of one account from “%s” and one from “%s”, the first is further left.",
		percent(stats.AUC(pair[0].phis(), pair[1].phis()).Value), pair[0].name, pair[1].name)
}

func (p *paragraph) countAccounts(run *results.Run) {
	all, shaped := len(run.Accounts), len(run.Defining())
	if shaped == all {
		p.say("All %d accounts shaped the scale.", all)
		return
	}
	fates := []string{plain.Sprintf("%d shaped the scale", shaped)}
	if placed := run.CountPlaced(); placed > 0 {
		fates = append(fates, plain.Sprintf("perch placed %d on it afterwards", placed))
	}
	if missing := all - len(run.Fitted()); missing > 0 {
		fates = append(fates, plain.Sprintf("%d got no position", missing))
	}
	where := ""
	if all > run.Record.Data.Accounts {
		where = ", followed or not"
	}
	p.say("Of %d accounts%s, %s.", all, where, series(fates))
}

func (p *paragraph) countUsers(users, scored int) {
	switch {
	case scored == 0:
		p.say("No user has a position.")
	case scored < users:
		p.say("Of %d users, %d (%s) got a position.", users, scored, percent(float64(scored)/float64(users)))
	default:
		p.say("Every user got a position.")
	}
	p.say("The users are those who follow these accounts, and not a sample of the public. " +
		"Zero is the fit's average user, which need not be the political centre.")
}
