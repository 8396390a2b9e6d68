package population

import (
	"context"
	"math"

	"github.com/sourcegraph/conc/iter"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// Cell holds users who have the same posterior, or nearly.
type Cell struct {
	Users int
	// Sections holds their posterior at each node of the first axis.
	Sections []Section
}

// Section holds the nodes of a posterior that share their first coordinate: one, on a line.
type Section struct {
	Theta  float64
	Theta2 lattice.Window
	// At each node, Once is the log of its probability times E[exp(β) | θ], and Twice that
	// with exp(2β).
	Once, Twice []float64
}

// Posteriors sorts the users into cells, and returns what summarise makes of each cell's
// posterior under one draw. cellOf is −1 for a user who follows nothing.
func Posteriors[T any](
	ctx context.Context, family model.Family, draw model.Draw, follows *model.Follows, workers int,
	summarise func(Cell) T,
) (cells []T, cellOf []int32, err error) {
	cohorts, cellOf := cohort.Sort(family, follows, draw)
	p := &posterior{newDensity: family.Tabulate([]model.Draw{draw})}
	users := newPrior(parameters{
		positionMean: draw.MuTheta, positionMean2: draw.MuTheta2, logPositionSD: math.Log(draw.SigmaTheta),
		interestMean: draw.MuBeta, logBend: math.Log(draw.Gamma), logInterestSD: math.Log(draw.SigmaBeta),
	}, family.Dimensions())
	for _, c := range cohorts {
		cells = append(cells, make([]T, len(c.Cells))...)
	}
	iter.Iterator[cohort.Cohort]{MaxGoroutines: workers}.ForEach(cohorts, func(c *cohort.Cohort) {
		if ctx.Err() != nil {
			return
		}
		in := newIntegral(users, p.likelihood(c.Row), c.Row.Total())
		in.withOdds = true
		for _, cell := range c.Cells {
			cells[cell.Number] = summarise(in.posterior(cell))
		}
	})
	return cells, cellOf, context.Cause(ctx)
}

func (in *integral) posterior(c cohort.Cell) Cell {
	in.locate(c)
	out := Cell{Users: c.Users}
	for section, ofSection := range in.overT.Sections() {
		s := Section{Theta: section.X, Theta2: section.Window}
		for t, log := range section.Nodes() {
			n := in.node(t)
			s.Once = append(s.Once, ofSection+log+n.logOdds[0])
			s.Twice = append(s.Twice, ofSection+log+n.logOdds[1])
		}
		out.Sections = append(out.Sections, s)
	}
	return out
}
