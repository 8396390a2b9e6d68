package latent

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// mostDraws gives the fit's part of a standard error to within a tenth.
const mostDraws = 50

// A draw's effects are followed to first order, so its change to a log likelihood must be of first
// order too: the terms of second order cancel only if all are kept. So the change is taken over a
// small part of the way from the reference to the draw, and multiplied by the number of parts.
const partsOfWay = 32

// Likelihoods holds the users' likelihoods of θ under a fit. It computes them as they are
// needed, and serves any number of goroutines.
type Likelihoods struct {
	follows *model.Follows
	counted bool
	// Estimates are made under the reference, and then moved to each of the draws.
	reference model.Draw
	draws     []model.Draw
	// slopeShifts has a row for each account: its slope on the first axis in each draw, less the reference's.
	slopeShifts *mat.Dense
	cells       []cell
	cellOf      []int32
	// unit is that of the estimates, on the fit's scale.
	unit Estimate
}

// cell holds users whose log likelihood is their cohort's curve plus θ · slopeSum.
type cell struct {
	*cohortCurves
	slopeSum float64
}

// cohortCurves is what the users of a cohort share.
type cohortCurves struct {
	total       float64
	ofReference func() *curve
	// changeTo returns the curve under a draw, less that under the reference, to first order.
	changeTo func(d int) *curve
}

// NewLikelihoods returns those of the users in follows, whose accounts must be the fit's.
func NewLikelihoods(fit *model.Fit, follows *model.Follows) *Likelihoods {
	follows = follows.For(fit.Family)
	l := &Likelihoods{
		follows: follows, counted: fit.Family.Counted(),
		reference: model.MeanDraw(fit.Draws), draws: model.Thin(fit.Draws, mostDraws),
	}
	l.unit = Estimate{Value: 1, shifts: make([]float64, len(l.draws))}
	l.slopeShifts = mat.NewDense(len(fit.Accounts), len(l.draws), nil)
	l.slopeShifts.Apply(func(j, d int, _ float64) float64 {
		return l.draws[d].Slope(j).X - l.reference.Slope(j).X
	}, l.slopeShifts)

	ofReference := view{fit.Family.Tabulate([]model.Draw{l.reference}), model.SameGauge}
	var towardsDraws []view // Given reads only a table's first draw
	lines, weights := l.reference.Lines(), follows.Weights()
	for d, draw := range l.draws {
		nearby := model.MeanDraw(append(slices.Repeat([]model.Draw{l.reference}, partsOfWay-1), draw))
		towardsDraws = append(towardsDraws, view{fit.Family.Tabulate([]model.Draw{nearby}), model.SameGauge})
		if fit.InPlane() {
			towardsDraws[d].gauge = model.GaugeOf(nearby.Lines(), lines, weights)
		}
	}
	var cohorts []cohort.Cohort
	cohorts, l.cellOf = cohort.Sort(fit.Family, follows, l.reference)
	for _, c := range cohorts {
		l.cells = append(l.cells, make([]cell, len(c.Cells))...)
	}
	for _, c := range cohorts {
		for _, part := range c.BySecondAxis() {
			curves := l.curvesOf(part, ofReference, towardsDraws)
			for _, member := range part.Cells {
				l.cells[member.Number] = cell{curves, member.SlopeSum.X}
			}
		}
	}
	return l
}

// view is the model under one draw.
type view struct {
	newDensity func() model.Density
	// gauge carries a sum of slopes on the second axis from the reference to the draw.
	gauge model.Gauge
}

func (l *Likelihoods) curvesOf(part cohort.Cohort, ofReference view, towardsDraws []view) *cohortCurves {
	c := &cohortCurves{total: part.Row.Total()}
	typical := model.Divide(part.Cells[len(part.Cells)/2].SlopeSum, c.total)
	under := func(v view) func(float64) float64 {
		_, slope := v.gauge.FromReference(0, typical)
		return onFirstAxis(conditional(v.newDensity(), part.Row, l.counted), l.reference.InPlane(), c.total*slope.Y)
	}
	c.ofReference = sync.OnceValue(func() *curve { return curveOf(under(ofReference)) })
	changeTo := func(d int) *curve {
		change := c.ofReference().smoothChangeTo(under(towardsDraws[d]))
		floats.Scale(partsOfWay, change[:])
		return change
	}
	c.changeTo = changeTo
	if l.counted { // cohorts are then nearly as many as users, and too many to keep for every draw
		return c
	}
	kept := make([]func() *curve, len(towardsDraws))
	for d := range kept {
		kept[d] = sync.OnceValue(func() *curve { return changeTo(d) })
	}
	c.changeTo = func(d int) *curve { return kept[d]() }
	return c
}

// meanSlopeShifts sets dst to the users' mean sum of slopes in each draw, less the reference's.
func (l *Likelihoods) meanSlopeShifts(dst []float64, users ...int32) {
	clear(dst)
	for _, user := range users {
		row := l.follows.Row(int(user))
		for i, j := range row.Accounts {
			floats.AddScaled(dst, float64(row.Count(i)), l.slopeShifts.RawRowView(int(j)))
		}
	}
	floats.Scale(1/float64(len(users)), dst)
}
