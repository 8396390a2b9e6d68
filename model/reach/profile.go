package reach

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/internal/lattice"
)

// Likelihood is a user's in the reach s, at one θ: exp(k (s − log U) − cost(s)), for
// k picks and a convex cost.
type Likelihood struct {
	*Column
	Picks float64
	Cost  func(reach float64) []float64
}

// First returns log U(θ) and the log likelihood of the reach, under the first draw.
func (l Likelihood) First() (logTotal float64, ofReach func(float64) float64) {
	return l.logTotal[0], func(reach float64) float64 { return l.Picks*(reach-l.logTotal[0]) - l.Cost(reach)[0] }
}

// Start returns where to look for the reach of a user with k picks, under a prior of
// the given mean and precision. The likelihood alone peaks near log k, and lifts the
// prior by at most k / precision. The step is set by A's singularities, which lie π
// off the real line.
func Start(k, mean, precision float64) lattice.Window {
	guess := min(math.Log(k+0.5), mean+k/precision)
	return lattice.Spanning(guess, guess, 0.5)
}

// logPosterior returns the log of the likelihood times the prior for draw d, up to
// terms free of s. It is concave in s.
func (r *Reader) logPosterior(l *Likelihood, d int, reach, cost float64) float64 {
	gap := reach - l.meanReach[d]
	return l.Picks*reach - cost - gap*gap*r.precision[d]/2
}

// Locate returns the posterior of the reach under the first draw, and its highest node.
// The result is valid until r's next call.
func (r *Reader) Locate(l Likelihood) (shape *lattice.Locator, peak float64) {
	_, peak = r.locator.Locate(func(reach float64) float64 {
		return r.logPosterior(&l, 0, reach, l.Cost(reach)[0])
	}, Start(l.Picks, l.meanReach[0], r.precision[0]))
	return &r.locator, peak
}

// Profile is a user's posterior at one θ.
type Profile struct {
	// LogG is the log of the likelihood times the priors, integrated over β.
	LogG []float64
	// Beta and BetaSquared are E[β | θ] and E[β² | θ].
	Beta, BetaSquared []float64
}

// Integrate integrates the reach out.
func (r *Reader) Integrate(l Likelihood) *Profile {
	n := len(r.draws)
	shape, peak := r.Locate(l)
	r.batch.Integrate(func(dst []float64, reach float64) {
		for d, cost := range l.Cost(reach) {
			dst[d] = r.logPosterior(&l, d, reach, cost)
		}
	}, n, shape.Window, peak)

	// The moments are first summed about the peak, which keeps their digits.
	values := make([]float64, 3*n)
	p := &Profile{LogG: values[:n], Beta: values[n : 2*n], BetaSquared: values[2*n:]}
	for i, row := range r.batch.Rows {
		offset := r.batch.Node(i) - peak
		floats.AddScaled(p.Beta, offset, row.Weight)
		floats.AddScaled(p.BetaSquared, offset*offset, row.Weight)
	}
	for d, draw := range r.draws {
		mean := p.Beta[d] / r.batch.Mass[d]
		variance := p.BetaSquared[d]/r.batch.Mass[d] - mean*mean
		p.Beta[d] = draw.MuBeta + peak + mean - l.meanReach[d]
		p.BetaSquared[d] = variance + p.Beta[d]*p.Beta[d]
		z := (l.theta.X - draw.MuTheta) / draw.SigmaTheta
		p.LogG[d] = r.batch.LogIntegral(d) - l.Picks*l.logTotal[d] -
			z*z/2 - math.Log(2*math.Pi*draw.SigmaBeta*draw.SigmaTheta)
		if draw.InPlane() {
			p.LogG[d] += distuv.Normal{Mu: draw.MuTheta2, Sigma: draw.SigmaTheta}.LogProb(l.theta.Y)
		}
	}
	return p
}
