package latent

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
)

// The grid of θ. A user whose posterior is narrower than its step is rounded to a node, with an
// error of sd step/√12 that averages out.
const (
	step  = 1.0 / 8
	bound = 6
	nodes = 2*bound/step + 1
)

// curve is a function of θ, at the grid's nodes.
type curve [nodes]float64

var thetas = curveOf(func(theta float64) float64 { return theta })

func curveOf(f func(theta float64) float64) *curve {
	var c curve
	for i := range c {
		c[i] = f(float64(i)*step - bound)
	}
	return &c
}

// smoothChangeTo returns f less c, where that is smooth enough to need f at every fourth node only.
func (c *curve) smoothChangeTo(f func(theta float64) float64) *curve {
	const stride = 4
	coarse := lattice.Spanning(-bound, bound, stride*step)
	changes := make([]float64, coarse.Len())
	for i := range changes {
		changes[i] = f(coarse.Node(i)) - c[i*stride]
	}
	return curveOf(func(theta float64) float64 {
		first, stencil := coarse.Cubic(theta)
		return lattice.Apply(stencil, changes[first:])
	})
}

func (c *curve) dot(other *curve) float64 { return floats.Dot(c[:], other[:]) }

func (c *curve) addScaled(weight float64, other *curve) { floats.AddScaled(c[:], weight, other[:]) }

// exp replaces each value by its exponential.
func (c *curve) exp() { vec.ExpDiff(c[:], c[:], new(curve)[:]) }

// normalise turns log weights into probabilities, and returns the log of the weights' sum.
func (c *curve) normalise() float64 {
	var top curve
	floats.AddConst(floats.Max(c[:]), top[:])
	vec.ExpDiff(c[:], c[:], top[:])
	sum := floats.Sum(c[:])
	floats.Scale(1/sum, c[:])
	return top[0] + math.Log(sum)
}

// centre sets c to p · (f − E f), whose dot product with g is then Cov(f, g) under the
// probabilities p. It returns E f.
func (c *curve) centre(f, p *curve) (mean float64) {
	mean = f.dot(p)
	for i := range c {
		c[i] = p[i] * (f[i] - mean)
	}
	return mean
}

// quantile spreads each of the probabilities c evenly round its node, and returns the θ that has q
// below it.
func (c *curve) quantile(q float64) float64 {
	for i, p := range c {
		if q < p {
			return thetas[i] + step*(q/p-0.5)
		}
		q -= p
	}
	return thetas[floats.MaxIdx(c[:])] // rounding has left the sum short of q
}
