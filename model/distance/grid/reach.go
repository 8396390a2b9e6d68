package grid

import (
	"maps"
	"math"
	"slices"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/reach"
)

// probeStep is the spacing of the θ at which reach is examined. Given θ, reach
// changes on the scale of the distances between accounts, not of a posterior.
const probeStep = 0.25

// probes holds, for each degree, the positions at which reach is examined.
type probes map[int]map[model.Position]bool

func (p probes) add(degree int, theta model.Position) {
	if p[degree] == nil {
		p[degree] = map[model.Position]bool{}
	}
	p[degree][theta] = true
}

func planBands(r *reach.Reader, byDegree probes, margins Margins) []Band {
	var bands []Band
	open := nowhere // the extent of the last band
	for _, degree := range slices.Sorted(maps.Keys(byDegree)) {
		needed := nowhere
		for theta := range byDegree[degree] {
			shape, _ := r.Locate(distance.Likelihood(r, degree, theta))
			needed = needed.union(extentOf(shape, reachStep, margins))
		}
		open = open.union(needed)
		if len(bands) == 0 || !fits(bands[len(bands)-1].Degrees[0], degree, open) {
			bands = append(bands, Band{})
			open = needed
		}
		band := &bands[len(bands)-1]
		band.Degrees = append(band.Degrees, degree)
		band.Reach = open.window()
	}
	return bands
}

// fits reports whether one band may hold the degrees from first to last. The Stan
// program takes exp of half their range times half the range of reach.
func fits(first, last int, reach extent) bool {
	const largestExponent, widestRatio = 300, 8
	return float64(last-first)*(reach.hi-reach.lo)/4 <= largestExponent && last <= widestRatio*max(first, 2)
}

// planKnots returns the fewest Chebyshev knots that reproduce A over every band.
// They are spaced in w = log(1 + eˢ), which maps all low reaches to a short
// interval and leaves log(A / w) analytic within π of the real line.
func planKnots(r *reach.Reader, bands []Band, thetas []model.Position, margins Margins) []float64 {
	const fewest, most, relativeError = 4, 64, 3e-5
	highest := math.Inf(-1)
	for _, band := range bands {
		highest = max(highest, band.Reach.Hi())
	}
	knots := chebyshev(fewest, highest)
	tolerance := relativeError / math.Pow(margins.Sharpening, 4)
	for len(knots) < most && interpolationError(r, thetas, knots, highest) > tolerance {
		knots = chebyshev(len(knots)+1, highest)
	}
	return knots
}

func chebyshev(n int, highestReach float64) []float64 {
	knots := make([]float64, n)
	for i := range knots {
		w := model.Softplus(highestReach) * (1 - math.Cos(math.Pi*(float64(i)+0.5)/float64(n))) / 2
		knots[i] = math.Log(math.Expm1(w))
	}
	return knots
}

func interpolationError(r *reach.Reader, thetas []model.Position, knots []float64, highest float64) (worst float64) {
	flat := func(theta model.Position, reach float64) float64 {
		return math.Log(r.Cost(r.Column(theta), reach)[0] / model.Softplus(reach))
	}
	for _, theta := range thetas {
		for reach := highest; reach > -2; reach -= probeStep {
			estimate := 0.0
			for k, weight := range Interpolation(knots, reach) {
				estimate += weight * flat(theta, knots[k])
			}
			worst = max(worst, math.Abs(estimate-flat(theta, reach)))
		}
	}
	return worst
}

// Interpolation returns each knot's weight in the value at a reach: Lagrange's
// polynomials in log(1 + eˢ).
func Interpolation(knots []float64, reach float64) []float64 {
	w := make([]float64, len(knots))
	for i, knot := range knots {
		w[i] = model.Softplus(knot)
	}
	return lagrange(w, model.Softplus(reach))
}

// lagrange returns each node's weight in the value at x of the polynomial through all of them.
func lagrange(nodes []float64, x float64) []float64 {
	weights := make([]float64, len(nodes))
	for i, node := range nodes {
		weights[i] = 1
		for j, other := range nodes {
			if j != i {
				weights[i] *= (x - other) / (node - other)
			}
		}
	}
	return weights
}
