package mh

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
)

const (
	// cellsPerStep is how finely the lattice is divided for quantiles. A cell is
	// then about an eighth of a posterior sd.
	cellsPerStep = 8
	// leastProbability floors a node's probability, lest a cubic overshoot beside a
	// deep valley.
	leastProbability = 1e-12
)

var cellStencils = func() (stencils [cellsPerStep]lattice.Stencil) {
	for c := range stencils {
		stencils[c] = lattice.Cubic(1 + (float64(c)+0.5)/cellsPerStep)
	}
	return stencils
}()

// cdf is the distribution function of a density on a lattice. It reuses its memory.
type cdf struct {
	window lattice.Window
	// The density in cells: its log, and its sum up to each cell's end.
	logCell, cumulative []float64
}

// set takes the log probability of each node, which is nearly quadratic, and interpolates
// it to the middle of each cell. The outermost steps hold no mass to speak of, and are left
// out so that every cell has two nodes on each side.
func (f *cdf) set(w lattice.Window, logs []float64) {
	f.window = w
	cells := (w.Len() - 3) * cellsPerStep
	f.logCell, f.cumulative = vec.Resize(f.logCell, cells), vec.Resize(f.cumulative, cells)
	for i := range w.Len() - 3 {
		y := logs[i : i+4]
		for c := range cellStencils {
			f.logCell[i*cellsPerStep+c] = cellStencils[c].At(y[0], y[1], y[2], y[3])
		}
	}
	vec.Exp(f.cumulative, f.logCell)
	floats.CumSum(f.cumulative, f.cumulative)
}

func (f *cdf) quantile(p float64) float64 {
	target, below := p*f.cumulative[len(f.cumulative)-1], 0.0
	cell, _ := slices.BinarySearch(f.cumulative, target)
	if cell > 0 {
		below = f.cumulative[cell-1]
	}
	return f.window.Node(1) + (float64(cell)+(target-below)/(f.cumulative[cell]-below))*f.window.Step/cellsPerStep
}
