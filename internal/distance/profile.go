package distance

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
)

// coarsestReachStep is set by A's singularities, which lie π off the real line.
const coarsestReachStep = 0.5

// logReach returns the log of the integrand of G_k, up to terms free of s, for
// draw d. It is concave in s.
func (f *filler) logReach(c *column, d int, k, reach, cost float64) float64 {
	gap := reach - c.meanReach[d]
	return k*reach - cost - gap*gap*f.inverseVariance[d]/2
}

// locateReach finds where, in the first draw, the reach of a user with k
// follows lies given θ.
func (f *filler) locateReach(follows int, theta float64) (w lattice.Window, peak float64) {
	c, k := f.column(theta), float64(follows)
	// The likelihood alone peaks above log k, and lifts the prior by at most kσ².
	guess := min(math.Log(k+0.5), c.meanReach[0]+k/f.inverseVariance[0])
	return f.locator.Locate(func(reach float64) float64 {
		return f.logReach(c, 0, k, reach, f.cost(c, theta, reach)[0])
	}, lattice.Spanning(guess, guess, coarsestReachStep))
}

func (f *filler) profile(follows int, theta float64) *profile {
	memo := &f.profilesByFollows[follows]
	if p := memo.Load(theta); p != nil {
		return p
	}
	c, k, n := f.column(theta), float64(follows), len(f.draws)
	window, peak := f.locateReach(follows, theta)
	f.batch.Integrate(func(dst []float64, reach float64) {
		for d, cost := range f.cost(c, theta, reach) {
			dst[d] = f.logReach(c, d, k, reach, cost)
		}
	}, n, window, peak)

	values := make([]float64, 3*n)
	p := &profile{logG: values[:n], beta: values[n : 2*n], betaSquared: values[2*n:]}
	for i, row := range f.batch.Rows {
		offset := f.batch.Node(i) - peak
		floats.AddScaled(p.beta, offset, row.Weight)
		floats.AddScaled(p.betaSquared, offset*offset, row.Weight)
	}
	for d, draw := range f.draws {
		mean := p.beta[d] / f.batch.Mass[d]
		variance := p.betaSquared[d]/f.batch.Mass[d] - mean*mean
		p.beta[d] = draw.MuBeta + peak + mean - c.meanReach[d]
		p.betaSquared[d] = variance + p.beta[d]*p.beta[d]
		p.logG[d] = f.batch.LogIntegral(d) - k*c.logTotal[d] -
			theta*theta/2 - math.Log(2*math.Pi*draw.SigmaBeta)
	}
	return memo.Store(theta, p)
}
