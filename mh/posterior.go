package mh

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// density is what a likelihood family knows of one user: the density of θ under
// each stage-one draw, with β integrated out.
type density interface {
	// Set chooses the user.
	Set(model.Row)
	Draws() int
	// Locate returns a window near the user's mass, and a node near its peak.
	Locate() (w lattice.Window, peak float64)
	// LogDensity sets dst to the log density under each draw, up to a constant
	// for each.
	LogDensity(dst []float64, theta float64)
	// Interest returns E[β | θ] and E[β² | θ] under each draw.
	Interest(theta float64) (beta, betaSquared []float64)
}

// cellsPerStep is how finely the lattice is divided for quantiles and proposals.
// A cell is then about an eighth of a posterior sd.
const cellsPerStep = 8

// posterior holds one user's posterior on a lattice.
type posterior struct {
	density
	lattice.Batch
	// share[d] turns draw d's weights into its part of the pooled probability.
	share []float64
	// pooled is the probability at each node, averaged over draws.
	pooled, logPooled []float64
	// The pooled density as a histogram: each cell's log height, up to a
	// constant, and the probability up to its right edge.
	logCell, cumulative []float64
}

func (p *posterior) set(row model.Row) {
	p.Set(row)
	window, peak := p.Locate()
	p.Integrate(p.LogDensity, p.Draws(), window, peak)

	p.share = vec.Resize(p.share, len(p.Mass))
	for d, mass := range p.Mass {
		p.share[d] = 1 / (mass * float64(len(p.Mass)))
	}
	p.pooled, p.logPooled = vec.Resize(p.pooled, p.Len()), vec.Resize(p.logPooled, p.Len())
	for i := range p.Rows {
		p.pooled[i] = floats.Dot(p.Rows[i].Weight, p.share)
		p.logPooled[i] = math.Log(max(p.pooled[i], negligibleProbability))
	}
	p.setHistogram()
}

// negligibleProbability floors the pooled density, lest a cubic overshoot
// beside a deep valley.
const negligibleProbability = 1e-12

var cellStencils = func() (stencils [cellsPerStep]stencil) {
	for c := range stencils {
		stencils[c] = cubic(1 + (float64(c)+0.5)/cellsPerStep)
	}
	return stencils
}()

// setHistogram interpolates the log density, which is nearly quadratic, to the
// middle of each cell. The outermost steps hold no mass to speak of, and are
// left out so that every cell has two nodes on each side.
func (p *posterior) setHistogram() {
	cells := (p.Len() - 3) * cellsPerStep
	p.logCell, p.cumulative = vec.Resize(p.logCell, cells), vec.Resize(p.cumulative, cells)
	for i := range p.Len() - 3 {
		y := p.logPooled[i : i+4]
		for c := range cellStencils {
			p.logCell[i*cellsPerStep+c] = cellStencils[c].apply(y[0], y[1], y[2], y[3])
		}
	}
	clear(p.cumulative)
	vec.ExpDiff(p.cumulative, p.logCell, p.cumulative)
	floats.CumSum(p.cumulative, p.cumulative)
	floats.Scale(1/p.cumulative[cells-1], p.cumulative)
	p.cumulative[cells-1] = 1
}

// thetaAt returns the θ at a position counted in cells from the histogram's edge.
func (p *posterior) thetaAt(cells float64) float64 { return p.Node(1) + cells*p.Step/cellsPerStep }

// position returns where, in cells, the histogram's cumulative probability
// reaches q < 1. The search starts at a cell that must not lie past it.
func (p *posterior) position(q float64, cell int) (int, float64) {
	for p.cumulative[cell] <= q {
		cell++
	}
	below := 0.0
	if cell > 0 {
		below = p.cumulative[cell-1]
	}
	return cell, float64(cell) + (q-below)/(p.cumulative[cell]-below)
}

// stencil holds the weights of four neighbouring nodes in an interpolated value.
type stencil struct{ w0, w1, w2, w3 float64 }

// cubic returns Lagrange's weights at x for nodes at 0, 1, 2 and 3.
func cubic(x float64) stencil {
	left, right := x*(x-1), (x-2)*(x-3)
	return stencil{(1 - x) * right * (1.0 / 6), x * right * 0.5, left * (3 - x) * 0.5, left * (x - 2) * (1.0 / 6)}
}

func (s stencil) apply(y0, y1, y2, y3 float64) float64 { return s.w0*y0 + s.w1*y1 + s.w2*y2 + s.w3*y3 }
