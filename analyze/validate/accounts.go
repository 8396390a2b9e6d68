package validate

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/table"
)

// Accounts correlates φ with a column of scores: overall, within each value of
// the columns by, and within their combinations. With no columns it takes chamber
// and party, where they are known.
func Accounts(ctx context.Context, run *results.Run, in results.Input, score string, by []string) (*finding.Finding, error) {
	columns := table.Keys(by)
	if len(by) == 0 {
		columns = []string{"chamber", accounts.PartyColumn}
	}
	reader, err := readMembers(ctx, run, in, score, columns)
	if err != nil {
		return nil, err
	}
	matching := finding.NewMatching(in.Path)
	members := reader.choose(matching)
	if err := matching.Require(fewestPairs, "name accounts by handle, id or bioguide, as the run does"); err != nil {
		return nil, err
	}
	var known []int
	for c, has := range reader.hasColumn {
		if has {
			known = append(known, c)
		} else if len(by) > 0 {
			return nil, fault.Inputf("--by: neither %s nor the run's account table has values under %q; name another column", in.Path, by[c])
		}
	}

	f := run.NewFinding(findingName("accounts", score), "Accounts against "+score, false)
	t := f.NewTable("correlations", "Correlation with φ", finding.Texts("by", "group"), finding.Counts("n"), finding.Interval("r"), finding.Reals("party_alone"))
	correlate := func(by string, groups map[string][]member) {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			t.Add(by, name, len(groups[name]), stats.Correlation(axes(groups[name])), partyAlone(groups[name]))
		}
	}
	panels := map[string][]member{"all": members}
	correlate("", panels)
	var names []string
	for _, c := range slices.Backward(known) {
		if groups := split(members, c); columns[c] != accounts.PartyColumn && len(groups) <= 6 {
			panels = groups
		}
	}
	for _, c := range known {
		correlate(columns[c], split(members, c))
		names = append(names, columns[c])
	}
	if len(known) > 1 {
		correlate(strings.Join(names, ", "), split(members, known...))
	}
	listOutliers(f, members)
	f.AddMatching(matching)
	f.Notef("%d of the run's %d fitted accounts have a score. Intervals are Fisher's, at 95%%. party_alone is the correlation of the scores "+
		"with their party's mean, which needs no model: only a correlation within a party shows that φ holds more than the party label.",
		len(members), len(run.Fitted()))
	f.Figures = append(f.Figures, memberFigure(f.Name, score, members, panels))
	return f, nil
}

// split groups the members who have a value in all the columns.
func split(members []member, columns ...int) map[string][]member {
	groups := map[string][]member{}
	for _, m := range members {
		values := make([]string, len(columns))
		for i, c := range columns {
			values[i] = m.groups[c]
		}
		if name := strings.Join(values, ", "); !slices.Contains(values, "") {
			groups[name] = append(groups[name], m)
		}
	}
	return groups
}

func axes(members []member) (phi, scores []float64) {
	for _, m := range members {
		phi, scores = append(phi, m.Phi), append(scores, m.score)
	}
	return phi, scores
}

func scoresByParty(members []member) map[string][]float64 {
	byParty := map[string][]float64{}
	for _, m := range members {
		byParty[m.Party] = append(byParty[m.Party], m.score)
	}
	return byParty
}

// partyAlone is NaN within one party.
func partyAlone(members []member) float64 {
	byParty := scoresByParty(members)
	var means, scores []float64
	for _, party := range slices.Sorted(maps.Keys(byParty)) {
		if own := byParty[party]; party != "" {
			means, scores = append(means, slices.Repeat([]float64{stat.Mean(own, nil)}, len(own))...), append(scores, own...)
		}
	}
	return stats.Correlation(means, scores).Value
}

// byResidual returns the members, the farthest from the regression of score on φ first.
func byResidual(members []member) (sorted []member, intercept, slope float64) {
	phi, scores := axes(members)
	intercept, slope = stat.LinearRegression(phi, scores, nil, false)
	miss := func(m member) float64 { return math.Abs(m.score - intercept - slope*m.Phi) }
	return slices.SortedStableFunc(slices.Values(members), func(a, b member) int { return cmp.Compare(miss(b), miss(a)) }), intercept, slope
}

func listOutliers(f *finding.Finding, members []member) {
	const listed = 10
	sorted, intercept, slope := byResidual(members)
	t := f.NewTable("outliers", "The largest outliers from the regression of the score on φ",
		finding.Texts("account", "party"), finding.Reals("phi", "score", "expected", "residual"))
	for _, m := range sorted[:min(listed, len(sorted))] {
		t.Add(m.Account, m.Party, m.Phi, m.score, intercept+slope*m.Phi, m.score-intercept-slope*m.Phi)
	}
	f.Exports = append(f.Exports, finding.Export{Name: "pairs", Columns: t.Columns[:4], Fill: func(w table.Writer) error {
		for _, m := range members {
			w.String(m.Account)
			w.String(m.Party)
			w.Number(m.Phi)
			w.Number(m.score)
		}
		return nil
	}})
}

// partyLayers returns an empty layer for each of the largest parties, and under ""
// one for the rest. Of the two largest, that with the lower φ is blue.
func partyLayers(members []member) (order []string, layers map[string]figure.Layer) {
	inks := []figure.Ink{figure.Blue, figure.Vermilion, figure.Green, figure.Purple, figure.Sky}
	phis := map[string][]float64{}
	for _, m := range members {
		phis[m.Party] = append(phis[m.Party], m.Phi)
	}
	delete(phis, "")
	order = slices.SortedFunc(maps.Keys(phis), func(a, b string) int { return cmp.Or(len(phis[b])-len(phis[a]), cmp.Compare(a, b)) })
	order = order[:min(len(order), len(inks))]
	if len(order) > 1 && stats.Middle(phis[order[0]]) > stats.Middle(phis[order[1]]) {
		order[0], order[1] = order[1], order[0]
	}
	layers = map[string]figure.Layer{"": {Mark: figure.Dots, Ink: figure.Grey}}
	for i, party := range order {
		layers[party] = figure.Layer{Mark: figure.Dots, Ink: inks[i], Label: party}
	}
	return append(order, ""), layers
}

func memberFigure(name, score string, all []member, groups map[string][]member) figure.Figure {
	const named = 5
	out := figure.Figure{Name: name, Caption: "Each account's position and 95% interval against " + score + ", with the least-squares line. The largest outliers are named where there is room."}
	order, layers := partyLayers(all)
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		members, intercept, slope := byResidual(groups[group])
		phi, scores := axes(members)
		panel := figure.Panel{
			X: figure.Axis{Label: "Position (φ)"}, Y: figure.Axis{Label: figure.Naming("", score)}, Height: 170,
			Layers: []figure.Layer{fittedLine(intercept, slope, floats.Min(phi), floats.Max(phi))}, Title: group,
		}
		if r := stats.Correlation(phi, scores).Value; !math.IsNaN(r) {
			panel.Title = finding.Sprintf("%.16s, r = %.2f", group, r)
		}
		for _, party := range order {
			dots := layers[party]
			for _, m := range members {
				if m.Party == party || party == "" && !slices.Contains(order, m.Party) {
					dots.Add(figure.Point{X: m.Phi, Y: m.score, Lo: m.PhiLo, Hi: m.PhiHi})
				}
			}
			panel.Layers = append(panel.Layers, dots)
		}
		labels := figure.Layer{Mark: figure.Labels}
		for _, m := range members[:min(named, len(members))] {
			labels.Add(figure.Point{X: m.Phi, Y: m.score, Text: m.Account})
		}
		panel.Layers = append(panel.Layers, labels)
		out.Panels = append(out.Panels, panel)
	}
	return out
}
