package latent

import (
	"math"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
)

// reachStep is a power of two, so that users share the nodes of the family's tables.
const reachStep = 0.25

// conditional returns the log likelihood of a row given its total k, less θ Σ s_j and a constant.
// A single pick falls on an account by its share of the total odds. For more, let L be the row's
// likelihood at its likeliest reach, and j the curvature of the log there.
//
// For follows, k is sufficient for the reach, so P(row | k) is L / P(k). At that reach k has the
// mean k and the variance j, so P(k) is nearly 1/√(2πj): the saddlepoint approximation.
//
// For counts, k is only nearly sufficient, and the reach is given a flat prior. The total is a
// mixture of Poissons whose means are in proportion to exp(reach), so P(k) integrates to 1/k at
// every θ. P(row | k) is then in proportion to the row's own integral, which is nearly L/√j.
//
// The function that it returns is fastest if each θ is near the last.
func conditional(density model.Density, row model.Row, counted bool) func(theta model.Position) float64 {
	density.Set(row)
	reach := reachStep * math.Round(math.Log(row.Total())/reachStep)
	return func(theta model.Position) float64 {
		logTotal, ofReach := density.Given(theta)
		if row.Total() == 1 {
			return -logTotal
		}
		around := climb(ofReach, reach)
		reach = around.reach
		height, curvature := around.top()
		if counted {
			return height - math.Log(curvature)/2
		}
		return height + math.Log(max(2*math.Pi*curvature, 1))/2 // P(k) is at most 1
	}
}

// onFirstAxis returns a likelihood such as conditional's, as a function of θ's first coordinate. In
// the plane the second is integrated out, given the sum of its slopes, as a standard normal that
// is the same whatever the covariates.
func onFirstAxis(logLikelihood func(model.Position) float64, inPlane bool, slopeSum float64) func(float64) float64 {
	sections := &lattice.Plane{Flat: !inPlane}
	return func(theta float64) float64 {
		return sections.Cut(func(t model.Position) float64 {
			return logLikelihood(t) + t.Y*(slopeSum-t.Y/2)
		}, theta).LogIntegral()
	}
}

// summit holds a concave function at its highest node, and at two more on each side.
type summit struct {
	reach   float64
	heights [5]float64
}

// climb walks uphill from a node.
func climb(f func(reach float64) float64, start float64) summit {
	const level = 1e-9 // for someone who follows every account the rise never ends
	s := summit{reach: start}
	h := &s.heights
	for i := range h {
		h[i] = f(start + float64(i-2)*reachStep)
	}
	for h[1] > h[2] {
		s.reach -= reachStep
		copy(h[1:], h[:])
		h[0] = f(s.reach - 2*reachStep)
	}
	for h[3] > h[2]+level {
		s.reach += reachStep
		copy(h[:], h[1:])
		h[4] = f(s.reach + 2*reachStep)
	}
	return s
}

// top returns the height and the curvature at the maximum, by Taylor's series about the node.
func (s summit) top() (height, curvature float64) {
	h := &s.heights
	third := (h[4] - 2*h[3] + 2*h[1] - h[0]) / 2
	second := h[3] - 2*h[2] + h[1]
	first := (h[3]-h[1])/2 - third/6
	if second >= 0 { // level to within rounding
		return h[2], 0
	}
	x := min(max(-first/second, -1), 1)
	x = min(max(-first/(second+third*x/2), -1), 1)
	return h[2] + x*(first+x*(second/2+x*third/6)), -(second + third*x) / (reachStep * reachStep)
}
