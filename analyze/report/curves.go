package report

import (
	"math"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/model"
)

// exemplars returns the index in the fit of the most followed account in its left
// third, and in its right third.
func exemplars(run *results.Run) (indexes []int) {
	names := run.Fit.Names()
	fitted := slices.DeleteFunc(run.Defining(), func(a model.AccountEstimate) bool {
		return !slices.Contains(names, a.Account)
	})
	slices.SortStableFunc(fitted, byPosition)
	if third := (len(fitted) + 2) / 3; third > 0 {
		for _, end := range [][]model.AccountEstimate{fitted[:third], fitted[len(fitted)-third:]} {
			indexes = append(indexes, slices.Index(names, mostFollowed(end)[0].Account))
		}
	}
	return indexes
}

// typicalInterest returns the β at which a user at zero has odds that sum to the given
// number of follows. μ_β would not do: it describes the people who follow nothing too.
func typicalInterest(d *model.Draw, follows float64) float64 {
	odds := 0.0
	for j := range d.Phi {
		odds += math.Exp(d.Intercept(j))
	}
	return math.Log(follows / odds)
}

func curvesSection(run *results.Run) *finding.Finding {
	const mostDraws = 400
	s := section("curves", "The chance of a follow")
	if run.Fit.Mismatch != "" {
		s.Notef("This model has a likelihood of its own, so perch cannot draw its curves.")
		return s
	}
	x, draws := span(run.Defining()), model.Thin(run.Fit.Draws, mostDraws)
	x.Label, x.Min, x.Max = "User's position (θ)", x.Min-1, x.Max+1
	panel, chances := figure.Panel{X: x, Y: figure.Axis{Label: "Probability of following"}}, make([]float64, len(draws))
	if run.Fit.Family.Counted() {
		panel.Y.Label = "Probability of a count above 0"
	}
	follows := run.Record.Data.Follows - run.Record.Dropped[model.UnfittedFollows]
	betas := make([]float64, len(draws))
	for d := range draws {
		betas[d] = typicalInterest(&draws[d], float64(follows)/float64(run.Record.Data.Users))
	}
	for side, j := range exemplars(run) {
		line := []figure.Layer{
			{Mark: figure.Line, Ink: figure.Blue}, {Mark: figure.Dashes, Ink: figure.Vermilion},
		}[side]
		line.Label = run.Fit.Accounts[j].Name
		band := figure.Layer{Mark: figure.Band, Ink: line.Ink}
		for _, theta := range steps(x) {
			for d := range draws {
				draw := &draws[d]
				level := model.Position{X: theta, Y: draw.Position(j).Y}
				chances[d] = run.Fit.Family.ChanceOfAny(draw, draw.Predictor(j, level, betas[d]))
			}
			chance := stats.OfDraws(chances)
			band.Add(figure.Point{X: theta, Y: chance.Value, Lo: chance.Lo, Hi: chance.Hi})
		}
		line.Points = band.Points
		panel.Layers = append(panel.Layers, band, line)
	}
	s.Figures = []figure.Figure{{
		Name: "follow-curves", Panels: []figure.Panel{panel},
		Caption: "The chance that a user of typical interest follows the most followed account in the left third of " +
			"the accounts, and in the right third, with 95% bands.",
	}}
	if run.Fit.InPlane() {
		s.Figures[0].Caption += " The user stands level with each account on the second axis."
	}
	return s
}
