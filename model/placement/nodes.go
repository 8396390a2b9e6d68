package placement

import (
	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
)

// phiNodes are the positions at which an account's chances are tabulated, with the first axis
// running fastest. On a line the second has the one node 0.
type phiNodes struct{ first, second lattice.Window }

func nodesFor(family model.Family) phiNodes {
	if family.Dimensions() == 1 {
		return phiNodes{lattice.Spanning(-8, 8, 0.25), lattice.Spanning(0, 0, 1)}
	}
	// What is tabulated is nearly quadratic, so a cubic bridges wide steps.
	side := lattice.Spanning(-6, 6, 0.5)
	return phiNodes{side, side}
}

func (n phiNodes) len() int { return n.first.Len() * n.second.Len() }

// stencil interpolates a table to one position.
type stencil struct {
	// corner is its first node, and stride the distance between its rows, or 0 if it has one.
	corner, stride int
	first, second  lattice.Stencil
}

func (n phiNodes) stencil(phi model.Position) (s stencil) {
	s.corner, s.first = n.first.Cubic(phi.X)
	if n.second.Len() > 1 {
		var row int
		row, s.second = n.second.Cubic(phi.Y)
		s.stride = n.first.Len()
		s.corner += row * s.stride
	}
	return s
}

// over returns the interpolated value, given that along the row which starts at a node.
func (s *stencil) over(row func(node int) float64) float64 {
	if s.stride == 0 {
		return row(s.corner)
	}
	return s.second.At(row(s.corner), row(s.corner+s.stride), row(s.corner+2*s.stride), row(s.corner+3*s.stride))
}

func interpolate[T float32 | float64](s *stencil, table []T) float64 {
	return s.over(func(node int) float64 { return lattice.Apply(s.first, table[node:]) })
}
