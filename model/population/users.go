package population

import (
	"context"
	"math"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// Cell holds users who have the same posterior, or nearly.
type Cell struct {
	Users int
	// Theta holds the nodes of their posterior.
	Theta []float64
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
	x := parameters{
		positionMean: draw.MuTheta, logPositionSD: math.Log(draw.SigmaTheta), interestMean: draw.MuBeta,
		logBend: math.Log(draw.Gamma), logInterestSD: math.Log(draw.SigmaBeta),
	}
	for _, c := range cohorts {
		cells = append(cells, make([]T, len(c.Cells))...)
	}
	iter.Iterator[cohort.Cohort]{MaxGoroutines: workers}.ForEach(cohorts, func(c *cohort.Cohort) {
		if ctx.Err() != nil {
			return
		}
		in := newIntegral(x, p.likelihood(c.Row), c.Row.Total())
		in.withOdds = true
		for _, cell := range c.Cells {
			cells[cell.Number] = summarise(in.posterior(cell))
		}
	})
	return cells, cellOf, context.Cause(ctx)
}

func (in *integral) posterior(c cohort.Cell) Cell {
	out, window := Cell{Users: c.Users}, in.locate(c)
	logSum := floats.LogSumExp(in.overT.Logs)
	for i, log := range in.overT.Logs {
		n := in.node(window.Node(i))
		out.Theta = append(out.Theta, n.t)
		out.Once = append(out.Once, log-logSum+n.logOdds[0])
		out.Twice = append(out.Twice, log-logSum+n.logOdds[1])
	}
	return out
}
