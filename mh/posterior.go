package mh

import (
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

// posterior holds one user's density on a lattice, under each draw.
type posterior struct {
	density
	lattice.Batch
	interest []interestRow // at each node
}

type interestRow struct{ beta, betaSquared []float64 }

func (p *posterior) set(row model.Row) {
	p.Set(row)
	window, peak := p.Locate()
	p.Integrate(p.LogDensity, p.Draws(), window, peak)
	p.interest = vec.Resize(p.interest, p.Len())
	for i := range p.interest {
		p.interest[i].beta, p.interest[i].betaSquared = p.Interest(p.Node(i))
	}
}

// stencil holds the weights of four neighbouring nodes in an interpolated value.
type stencil struct{ w0, w1, w2, w3 float64 }

// cubic returns Lagrange's weights at x for nodes at 0, 1, 2 and 3.
func cubic(x float64) stencil {
	left, right := x*(x-1), (x-2)*(x-3)
	return stencil{(1 - x) * right * (1.0 / 6), x * right * 0.5, left * (3 - x) * 0.5, left * (x - 2) * (1.0 / 6)}
}

func (s stencil) apply(y0, y1, y2, y3 float64) float64 { return s.w0*y0 + s.w1*y1 + s.w2*y2 + s.w3*y3 }
