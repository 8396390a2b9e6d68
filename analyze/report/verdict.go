package report

import (
	"math"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// grade is also a class in the style sheet.
type grade string

const (
	passed   grade = "passed"
	doubtful grade = "doubtful"
	preview  grade = "preview"
	unsound  grade = "unsound"
)

var headlines = map[grade]string{
	passed:   "The checks below found no fault",
	doubtful: "Use this fit with care",
	preview:  "Do not publish this fit: it is an approximate preview, with no chains to check",
	unsound:  "Do not use this fit: it did not converge",
}

// verdict gives the run's warnings, and says what was checked and what was not.
type verdict struct {
	Grade grade
	// Summary is for the first screen, where the lists of checks would be too technical.
	Summary            paragraph
	Warnings           []string
	Checked, Unchecked paragraph
	// Notes are about the page itself.
	Notes paragraph
}

// Headline gives the verdict in a few words.
func (v verdict) Headline() string { return headlines[v.Grade] }

func judge(run *results.Run, findings, stale []*finding.Finding) verdict {
	r := run.Record
	v := verdict{Grade: passed, Warnings: r.Warnings().Texts()}
	switch {
	case run.Fit.Approximate:
		v.Grade = preview
	case run.Fit.Shortfall != "":
		v.Grade = unsound
	case len(v.Warnings) > 0:
		v.Grade = doubtful
	}
	if r.StageOne != nil {
		v.describeStageOne(run)
	} else {
		v.Summary.say("The accounts' positions come from a fit that was made elsewhere.")
		v.Unchecked.say("The fit's chains, sample and anchors. It was made elsewhere, " +
			"and any warning that came with it is shown above.")
	}
	if r.Status == runfolder.Scored {
		statuses := r.StageTwo.Statuses
		v.Checked.say("The sampler met its limits for %d of %s.",
			statuses[model.OK]+statuses[model.Approximate], plain.Count(r.Data.Users, "user"))
	}
	if len(evidenceIn(findings)) == 0 {
		v.Summary.say("Only outside evidence can show that the scale is ideology, and “perch validate” adds it here.")
		v.Unchecked.say("That the scale is ideology.")
	}
	v.Unchecked.say("That interest in politics is unrelated to ideology, on which a user's place against an account " +
		"rests.")
	for _, f := range stale {
		v.Notes.say("“%s” was computed from earlier scores, and is left out. Run its command again.", f.Title)
	}
	return v
}

func (v *verdict) describeStageOne(run *results.Run) {
	one := run.Record.StageOne
	if d := one.Diagnostics; d != nil {
		s := decode(one.Settings).Stage1
		v.Checked.say("In %s of %d draws, R-hat is at most %.3f (limit %g), bulk ESS is at least %.0f "+
			"(limit %g), and %s diverged. %s", plain.Count(d.Chains, "chain"), d.Draws, d.MaxRhat, s.MaxRhat,
			math.Floor(d.MinBulkESS), s.MinESS, plain.Count(d.Divergences, "transition"), d.Advice)
		if d.Converged {
			v.Summary.say("The estimation converged, by the limits that the job set.")
		}
	}
	if len(one.Left) > 0 && len(one.Right) > 0 {
		v.Checked.say("The order of the anchors: %s on the left, and %s on the right.", some(one.Left), some(one.Right))
	}
	if one.CopiesSought {
		v.Checked.say("Copies: %s with nearly the same long list as many others, and %s with nearly "+
			"the same followers as another, were kept from shaping the scale.",
			plain.Count(one.Dropped[model.CopiedLists], "user"),
			plain.Count(one.Dropped[model.TwinAccounts], "account"))
		v.Unchecked.say("Bots whose lists of follows are short or varied.")
	} else {
		v.Unchecked.say("Bots, and other copies among the users and accounts.")
	}
	switch checks := run.Checks; {
	case run.Fit.InPlane():
		v.Unchecked.say("That the second dimension is needed, which “perch compare” can test, or that two are enough.")
	case checks == nil:
		v.Unchecked.say("A second dimension.")
	case checks.SecondDimension < model.StrongSecondDimension:
		v.Checked.say("No second dimension is strong: the strongest pattern left over is %.0f%% as strong as the "+
			"scale's.",
			100*checks.SecondDimension)
	}
}
