package validate

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
)

// compareWithParty leads a finding with the question that matters most: does φ say more
// of the score than the party label does?
func compareWithParty(f *finding.Finding, members []member, plotter memberPlotter) {
	overall := stats.Correlation(phisAndScores(members))
	parties := byParty(members)
	maps.DeleteFunc(parties, func(_ string, party []member) bool { return len(party) < 2 }) // one is its own mean
	names := slices.Sorted(maps.Keys(parties))
	var centred []member
	for _, name := range names {
		centred = append(centred, centre(parties[name])...)
	}
	within := partialCorrelation(centred, len(parties))
	if math.IsNaN(within.Value) {
		lead(f, "Among %d accounts, the correlation of position with %s is %s. Too few of them have a party and "+
			"differ within it to tell whether position adds anything to party.",
			len(members), plotter.score, inWords(overall))
		return
	}
	answer := "These data do not show that position adds anything to party."
	switch {
	case within.ExcludesZero() && within.Value*overall.Value > 0:
		answer = "So position holds information that party alone does not."
	case within.ExcludesZero():
		answer = "That is opposite in sign to the overall correlation."
	}
	baseline := ""
	if r := partyAlone(members); !math.IsNaN(r) {
		baseline = ", and party alone gives " + plain.Signed(r, 2)
	}
	lead(f, "Within parties, the correlation of position with %s is %s. %s Over all %d accounts it is %s%s.",
		plotter.score, inWords(within), answer, len(members), inWords(overall), baseline)

	t := f.NewTable("within-parties", "Correlation with φ within parties",
		finding.Texts("party"), finding.Counts("n"), finding.Interval("r"))
	t.Add("pooled", len(centred), within)
	for _, name := range names {
		t.Add(name, len(parties[name]), stats.Correlation(phisAndScores(parties[name])))
	}
	f.Figures = append(f.Figures, plotter.withinParties(f.Name+"-within", centred))
}

// byParty groups the members who have a party.
func byParty(members []member) map[string][]member {
	parties := map[string][]member{}
	for _, m := range members {
		if m.Party != "" {
			parties[m.Party] = append(parties[m.Party], m)
		}
	}
	return parties
}

// centre measures a party's positions and scores from their means.
func centre(party []member) (centred []member) {
	phis, scores := phisAndScores(party)
	meanPhi, meanScore := stat.Mean(phis, nil), stat.Mean(scores, nil)
	if slices.Min(scores) == slices.Max(scores) {
		meanScore = scores[0] // or the mean's rounding error would pass for variation
	}
	for _, m := range party {
		m.Phi -= meanPhi
		m.PhiLo -= meanPhi
		m.PhiHi -= meanPhi
		m.score -= meanScore
		centred = append(centred, m)
	}
	return centred
}

// partialCorrelation returns the correlation of φ and the score given party. Its interval
// is Fisher's, with a degree of freedom less for each party after the first.
func partialCorrelation(centred []member, parties int) stats.Estimate {
	r := stats.Correlation(phisAndScores(centred)).Value
	freedom := len(centred) - 3 - (parties - 1)
	if freedom < 1 {
		return stats.Estimate{Value: r, Lo: math.NaN(), Hi: math.NaN()}
	}
	z, halfWidth := math.Atanh(r), stats.Z/math.Sqrt(float64(freedom))
	return stats.Estimate{Value: r, Lo: math.Tanh(z - halfWidth), Hi: math.Tanh(z + halfWidth)}
}

// partyAlone returns the correlation of the scores with their party's mean score.
// Within one party it is NaN.
func partyAlone(members []member) float64 {
	parties := byParty(members)
	var means, scores []float64
	for _, party := range slices.Sorted(maps.Keys(parties)) {
		_, own := phisAndScores(parties[party])
		means = append(means, slices.Repeat([]float64{stat.Mean(own, nil)}, len(own))...)
		scores = append(scores, own...)
	}
	return stats.Correlation(means, scores).Value
}
