package report

import (
	"slices"
	"strings"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

// This file has the methods' sentences on a fit that was made in the run's own folder.

func (p *paragraph) describeSample(run *results.Run) {
	one := run.Record.StageOne
	s := decode(one.Settings)
	if one.Data != run.Record.Data {
		p.say("The accounts' positions rest on other data: %s.", describeSize(one.Data, run.Fit.Family))
	}
	heldOut := one.Dropped[model.HeldOutUsers]
	if heldOut > 0 {
		p.say("We held out %s, chosen pseudo-randomly by id, and estimated the accounts and the scale from the "+
			"rest alone.", plain.Count(heldOut, "user"))
	}
	p.say("In stage one we fitted the model with CmdStan %s (random seed %s) to %d users and %d accounts.",
		run.Record.Versions["cmdstan"], s.Seed, one.Sample.Users, one.Sample.Accounts)
	if one.Sample.Users < one.Data.Users-heldOut {
		p.describeSampledUsers(run)
	}
	p.say("The accounts were those that at least %d of them followed%s.",
		max(s.Sample.MinFollowers, 1), accountPool(run))
	if copies := one.Dropped[model.CopiedLists]; copies > 0 {
		p.say("We kept %s from shaping the scale, because they had nearly the same long list of follows as many "+
			"others.", plain.Count(copies, "user"))
	}
}

func (p *paragraph) describeSampledUsers(run *results.Run) {
	one := run.Record.StageOne
	wanted := decode(one.Settings).Sample
	threshold := one.MinFollows
	if threshold == 0 && one.Data.Users > wanted.Users { // format 1 did not record it
		threshold = wanted.MinFollows
	}
	least := plain.Count(max(threshold, 1), "account")
	if decode(run.Record.Config).Scale.Users == model.AllUsers { // otherwise follows of any account count
		least = plain.Sprintf("%d of these accounts", threshold)
	}
	switch {
	case one.Sample.Users < wanted.Users:
		p.say("Each of the users followed at least %s.", least)
	case threshold < wanted.MinFollows:
		p.say("The users were those with the most follows, and each followed at least %s.", least)
	default:
		p.say("The users were a random sample of those who followed at least %s.", least)
	}
}

// accountPool returns the clause that says which accounts could enter stage one, or "" if any could.
func accountPool(run *results.Run) string {
	one := run.Record.StageOne
	admitted := admittedAccounts(decode(run.Record.Config).Scale.Accounts)
	most := decode(one.Settings).Sample.Accounts
	anchors := slices.Concat(one.Left, one.Right)
	var pool string
	switch limited := most > 0 && most < one.Data.Accounts; {
	case limited && admitted == "":
		pool = plain.Sprintf(", out of the %d most followed overall", most)
	case limited:
		pool = plain.Sprintf(", out of %s (up to the %d most followed)", admitted, most)
	case admitted == "":
		return ""
	default:
		pool = ", out of " + admitted
		anchors, _ = splitAnchors(run, anchors) // a party's anchors must be admitted like any other account
	}
	if len(anchors) > 0 {
		pool += ", with room kept for the anchors named below"
	}
	return pool
}

// admittedAccounts puts a value of scale.accounts in words. It returns "" for all accounts.
func admittedAccounts(rule string) string {
	if column, value, found := strings.Cut(rule, "="); found {
		return plain.Sprintf("those whose %s we had recorded as “%s”",
			strings.TrimSpace(column), strings.TrimSpace(value))
	}
	if rule == "listed" {
		return "those that we had listed beforehand"
	}
	return ""
}

func (p *paragraph) describeSampler(run *results.Run) {
	d := run.Record.StageOne.Diagnostics
	if d == nil {
		p.say("We took %d draws from a Laplace approximation to the posterior.", len(run.Fit.Draws))
		return
	}
	p.say("We ran %s of Hamiltonian Monte Carlo for %d draws each after warm-up. For the accounts' parameters and "+
		"γ, the largest R-hat was %.3f and the smallest bulk effective sample size %d, with %s.",
		plain.Count(d.Chains, "chain"), d.Draws, d.MaxRhat, int(d.MinBulkESS),
		plain.Count(d.Divergences, "divergent transition"))
}

// describeScale says how the origin, the unit and the direction are identified.
func (p *paragraph) describeScale(run *results.Run) {
	one := run.Record.StageOne
	if scale := run.Record.Scale; scale != nil && run.Fit.Scale == model.AllUsers {
		users := "users"
		if one.Dropped[model.HeldOutUsers]+one.Dropped[model.CopiedLists] > 0 {
			users = "remaining users"
		}
		p.say("Holding each account's predictor fixed as a linear function of θ, we then estimated γ and the "+
			"distributions of θ and β again, by penalised marginal likelihood, for the population of %d %s who "+
			"followed a fitted account. We identified the scale by giving θ a mean of 0 and a standard deviation of 1 "+
			"among them.", scale.Users, users)
	} else {
		p.say("The prior on θ identifies the scale, so zero and the unit are the mean and standard deviation of θ " +
			"among the users of stage one.")
	}
	switch ends := describeEnds(run, "left", one.Left, "right", one.Right); {
	case run.Fit.InPlane():
		p.describeTurn(run, ends)
	case ends == "":
		p.say("We gave no anchors, so its direction is arbitrary.")
	default:
		p.say("We set its direction by anchoring %s.", ends)
	}
}

// describeTurn says how the plane lies, given the ends of its first axis.
func (p *paragraph) describeTurn(run *results.Run, ends string) {
	p.say("That standard deviation is the root mean square of the two axes', so distances are Euclidean.")
	if ends == "" {
		p.say("We rotated each draw so that the accounts spread most along its first axis. We gave no anchors, so " +
			"that axis's direction is arbitrary.")
	} else {
		p.say("We rotated each draw so that its first axis runs between the centres of its anchors, anchoring %s.",
			ends)
	}
	one := run.Record.StageOne
	if ends := describeEnds(run, "bottom", one.Bottom, "top", one.Top); ends != "" {
		p.say("The second axis is at right angles to it, and we set its direction by anchoring %s.", ends)
	} else {
		p.say("The second axis is at right angles to it, and is positive towards the accounts' longer tail.")
	}
	p.say("We judged convergence after the rotation.")
}

// describeEnds says which anchors hold each end of an axis. It returns "" if there are none.
func describeEnds(run *results.Run, low string, lowAnchors []string, high string, highAnchors []string) string {
	var ends []string
	if len(lowAnchors) > 0 {
		ends = append(ends, "the "+low+" (negative) side with "+describeAnchors(run, lowAnchors))
	}
	if len(highAnchors) > 0 {
		ends = append(ends, "the "+high+" (positive) side with "+describeAnchors(run, highAnchors))
	}
	return strings.Join(ends, ", and ")
}

func describeAnchors(run *results.Run, anchors []string) string {
	accounts, parties := splitAnchors(run, anchors)
	if len(parties) > 0 {
		accounts = slices.Insert(accounts, 0, "the accounts labelled “"+strings.Join(parties, "” or “")+"”")
	}
	return some(accounts)
}

// splitAnchors tells the anchors that are accounts from those that are parties.
func splitAnchors(run *results.Run, anchors []string) (accounts, parties []string) {
	for _, anchor := range anchors {
		if _, found := run.FindAccount(anchor); found {
			accounts = append(accounts, anchor)
		} else {
			parties = append(parties, anchor)
		}
	}
	return accounts, parties
}
