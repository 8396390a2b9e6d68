package validate

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

// fittedLine returns y = intercept + slope·x over the range of xs.
func fittedLine(intercept, slope float64, xs []float64) figure.Layer {
	line := figure.Layer{Mark: figure.Line, Ink: figure.Grey, Size: 0.7}
	for _, x := range []float64{floats.Min(xs), floats.Max(xs)} {
		line.Add(figure.Point{X: x, Y: intercept + slope*x})
	}
	return line
}

// estimatePoint returns a dot at height y, with the estimate and its interval along x.
func estimatePoint(e stats.Estimate, y float64) figure.Point {
	return figure.Point{X: e.Value, Y: y, Lo: e.Lo, Hi: e.Hi}
}

// memberPlotter draws members in the colours that the report gives their parties.
type memberPlotter struct {
	parties figure.Parties
	key     []figure.Layer
	score   string
}

func newMemberPlotter(run *results.Run, members []member, score string) memberPlotter {
	accounts := estimates(members)
	parties := figure.NewParties(run.Fitted())
	if !slices.ContainsFunc(members, func(m member) bool { return parties.Has(m.Party) }) {
		parties = figure.NewParties(accounts) // the file has parties that the run lacks, or spells otherwise
	}
	return memberPlotter{parties, parties.Key(accounts), score}
}

func estimates(members []member) (accounts []model.AccountEstimate) {
	for _, m := range members {
		accounts = append(accounts, m.AccountEstimate)
	}
	return accounts
}

// point returns the member's dot, which is named only if the member is public.
func (m member) point() figure.Point {
	point := figure.Point{X: m.Phi, Y: m.score, Lo: m.PhiLo, Hi: m.PhiHi}
	if m.public {
		point.Text = m.Account
	}
	return point
}

// panel plots the score against φ, with the least-squares line and the largest outliers' names.
func (p memberPlotter) panel(title string, members []member) figure.Panel {
	const mostLabels = 5
	members, intercept, slope := byResidual(members)
	dots := p.parties.Dots(estimates(members), 0, func(i int) figure.Point { return members[i].point() })
	labels := figure.Layer{Mark: figure.Labels}
	for _, m := range members[:min(mostLabels, len(members))] {
		if m.public {
			labels.Add(m.point())
		}
	}
	phis, scores := phisAndScores(members)
	if r := stats.Correlation(phis, scores).Value; !math.IsNaN(r) {
		title = plain.Sprintf("%.16s, r = %s", title, plain.Signed(r, 2))
	}
	return figure.Panel{
		Title:  title,
		X:      figure.Axis{Label: "Position (φ)"},
		Y:      figure.Axis{Label: figure.Naming("", p.score)},
		Height: 170,
		Layers: slices.Concat(p.key, []figure.Layer{fittedLine(intercept, slope, phis)}, dots, []figure.Layer{labels}),
	}
}

// byGroup returns a figure with a panel for each group.
func (p memberPlotter) byGroup(name string, groups map[string][]member) figure.Figure {
	f := figure.Figure{
		Name: name, SharedAxes: true,
		Caption: "Each account's position and 95% interval against " + p.score +
			", with the least-squares line. The largest outliers are named where there is room.",
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		f.Panels = append(f.Panels, p.panel(group, groups[group]))
	}
	return f
}

// withinParties returns the figure of members who have been centred on their parties' means.
func (p memberPlotter) withinParties(name string, centred []member) figure.Figure {
	panel := p.panel("Within parties", centred)
	panel.X.Label = "Position (φ) less the party's mean"
	panel.Y.Label += " less the party's mean"
	panel.Height = 220
	return figure.Figure{
		Name: name, Panels: []figure.Panel{panel},
		Caption: "Each account's position and 95% interval against " + p.score + ", both measured from the mean of " +
			"its party. If positions held nothing but the party label, the least-squares line would be flat.",
	}
}
