package latent

import (
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// mostDraws gives the fit's part of a standard error to within a tenth.
const mostDraws = 50

// Likelihoods holds the users' likelihoods of θ under a fit. It computes them as they are
// needed, and serves any number of goroutines.
type Likelihoods struct {
	follows *model.Follows
	counted bool
	// Estimates are made under the reference, and then moved to each of the draws.
	reference model.Draw
	draws     []model.Draw
	// slopeShifts has a row for each account: its slope in each draw, less the reference's.
	slopeShifts *mat.Dense
	cells       []cell
	cellOf      []int32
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
	// changeTo returns the curve under a draw, less that under the reference.
	changeTo func(d int) *curve
}

// NewLikelihoods returns those of the users in follows, whose accounts must be the fit's.
func NewLikelihoods(fit *model.Fit, follows *model.Follows) *Likelihoods {
	l := &Likelihoods{
		follows: follows, counted: fit.Family.Counted(),
		reference: model.MeanDraw(fit.Draws), draws: model.Thin(fit.Draws, mostDraws),
	}
	l.slopeShifts = mat.NewDense(len(fit.Accounts), len(l.draws), nil)
	l.slopeShifts.Apply(func(j, d int, _ float64) float64 {
		return l.draws[d].Slope(j) - l.reference.Slope(j)
	}, l.slopeShifts)

	ofReference := fit.Family.Tabulate([]model.Draw{l.reference})
	var ofDraws []func() model.Density // Given reads only a table's first draw
	for d := range l.draws {
		ofDraws = append(ofDraws, fit.Family.Tabulate(l.draws[d:d+1]))
	}
	var cohorts []cohort.Cohort
	cohorts, l.cellOf = cohort.Sort(fit.Family, follows, l.reference)
	for _, c := range cohorts {
		l.cells = append(l.cells, make([]cell, len(c.Cells))...)
	}
	for _, c := range cohorts {
		curves := l.curvesOf(c.Row, ofReference, ofDraws)
		for _, member := range c.Cells {
			l.cells[member.Number] = cell{curves, member.SlopeSum}
		}
	}
	return l
}

func (l *Likelihoods) curvesOf(
	row model.Row, ofReference func() model.Density, ofDraws []func() model.Density,
) *cohortCurves {
	c := &cohortCurves{total: row.Total()}
	c.ofReference = sync.OnceValue(func() *curve { return curveOf(conditional(ofReference(), row, l.counted)) })
	changeTo := func(d int) *curve { return c.ofReference().smoothChangeTo(conditional(ofDraws[d](), row, l.counted)) }
	c.changeTo = changeTo
	if l.counted { // cohorts are then nearly as many as users, and too many to keep for every draw
		return c
	}
	kept := make([]func() *curve, len(ofDraws))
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
