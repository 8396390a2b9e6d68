// Package lattice integrates smooth densities on the line by the trapezoid rule,
// whose error falls exponentially once the step is about the density's sd
// (Trefethen and Weideman 2014, SIAM Review 56(3), 385–458).
//
// Nodes are multiples of a power of two. Integrals of different widths then
// share nodes exactly, so what is computed at a node can be kept in a Memo.
package lattice

import "math"

// Negligible is how far a log density must lie below its peak to be left out.
const Negligible = 13

// Window is the nodes i · Step for First ≤ i ≤ Last.
type Window struct {
	First, Last int
	Step        float64
}

// Spanning returns the smallest window of the given step that holds [lo, hi].
func Spanning(lo, hi, step float64) Window {
	return Window{int(math.Floor(lo / step)), int(math.Ceil(hi / step)), step}
}

// Len returns the number of nodes.
func (w Window) Len() int { return w.Last - w.First + 1 }

// Node returns node i, counting from 0.
func (w Window) Node(i int) float64 { return float64(w.First+i) * w.Step }

// Lo returns the first node.
func (w Window) Lo() float64 { return w.Node(0) }

// Hi returns the last node.
func (w Window) Hi() float64 { return w.Node(w.Len() - 1) }
