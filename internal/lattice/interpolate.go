package lattice

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// Stencil holds the weights of four neighbouring nodes in an interpolated value.
type Stencil struct{ w0, w1, w2, w3 float64 }

// Cubic returns Lagrange's weights at x for nodes at 0, 1, 2 and 3.
func Cubic(x float64) Stencil {
	left, right := x*(x-1), (x-2)*(x-3)
	return Stencil{(1 - x) * right * (1.0 / 6), x * right * 0.5, left * (3 - x) * 0.5, left * (x - 2) * (1.0 / 6)}
}

// At returns the interpolated value, given those at the four nodes.
func (s Stencil) At(y0, y1, y2, y3 float64) float64 { return s.w0*y0 + s.w1*y1 + s.w2*y2 + s.w3*y3 }

// Apply is At for the first four of y.
func Apply[T float32 | float64](s Stencil, y []T) float64 {
	return s.At(float64(y[0]), float64(y[1]), float64(y[2]), float64(y[3]))
}

// Polynomial is a cubic, by its coefficients. It suits many points between the same nodes, as a
// Stencil suits one point in many tables.
type Polynomial struct{ c0, c1, c2, c3 float64 }

// Constant returns the polynomial that is y everywhere.
func Constant(y float64) Polynomial { return Polynomial{c0: y} }

// Through returns the cubic that takes the first four of y at −1, 0, 1 and 2.
func Through(y []float64) Polynomial {
	c2, c3 := (y[0]+y[2])/2-y[1], (y[3]-y[0]+3*(y[1]-y[2]))*(1.0/6)
	return Polynomial{y[1], y[2] - y[1] - c2 - c3, c2, c3}
}

// At returns the value at x.
func (p *Polynomial) At(x float64) float64 { return p.c0 + x*(p.c1+x*(p.c2+x*p.c3)) }

// Between returns the node below x, and how far x lies towards the next. An x beyond the
// window counts as its end.
func (w Window) Between(x float64) (node int, part float64) {
	steps := min(max((x-w.Lo())/w.Step, 0), float64(w.Len()-1))
	node = min(int(steps), w.Len()-2)
	return node, steps - float64(node)
}

// Cubic returns the first of the four nodes round x, and their weights. An x beyond the
// window counts as its end.
func (w Window) Cubic(x float64) (first int, s Stencil) {
	node, part := w.Between(x)
	first = min(max(node-1, 0), w.Len()-4)
	return first, Cubic(float64(node-first) + part)
}

// weights returns the stencil as an array.
func (s Stencil) weights() [4]float64 { return [4]float64{s.w0, s.w1, s.w2, s.w3} }

// Bicubic yields the nodes round p on the lattice of the given step, with their weights in
// the value at p. It leaves out those of no weight.
func Bicubic(p r2.Vec, step float64) iter.Seq2[r2.Vec, float64] {
	return func(yield func(r2.Vec, float64) bool) {
		left, bottom := math.Floor(p.X/step)-1, math.Floor(p.Y/step)-1
		across, up := Cubic(p.X/step-left).weights(), Cubic(p.Y/step-bottom).weights()
		for i, x := range across {
			for j, y := range up {
				if x*y != 0 && !yield(r2.Vec{X: (left + float64(i)) * step, Y: (bottom + float64(j)) * step}, x*y) {
					return
				}
			}
		}
	}
}
