package mh

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/model"
)

// The published settings of the random walk.
const (
	walkStep       = 0.15
	walkIterations = 3000
	walkWarmup     = 1000
	walkThin       = 20
	// walkRerun is how many times longer the one rerun is.
	walkRerun = 3
)

// randomWalk is the published sampler: uniform steps in (θ, β), the likelihood
// summed over accounts, and the next stage-one draw at each iteration. Changing
// the target at every step only approximates the average over draws.
type randomWalk struct {
	family    model.Family
	draws     []model.Draw
	seed      uint64
	estimator diagnostics.Estimator
	tails     tails
}

func (w *randomWalk) score(follows model.Row, pattern uint64) model.Score {
	rng := rand.New(rand.NewPCG(w.seed, pattern))
	score := w.sample(follows, 1, rng)
	if score.Status != model.OK {
		score = w.sample(follows, walkRerun, rng)
	}
	return score
}

func (w *randomWalk) sample(follows model.Row, length int, rng *rand.Rand) model.Score {
	var thetas, seconds, betas [chains][]float64
	inPlane := w.family.Dimensions() == 2
	// position draws a value for each axis.
	position := func(value func() float64) (p model.Position) {
		p.X = value()
		if inPlane {
			p.Y = value()
		}
		return p
	}
	step := func() float64 { return walkStep * (2*rng.Float64() - 1) }
	for c := range chains {
		theta, beta := position(rng.NormFloat64), math.Log(float64(len(follows.Accounts)))
		for i := range length * walkIterations {
			draw := &w.draws[i%len(w.draws)]
			nextTheta := r2.Add(theta, position(step))
			nextBeta := beta + step()
			here := w.family.LogJoint(draw, follows, theta, beta)
			logRatio := w.family.LogJoint(draw, follows, nextTheta, nextBeta) - here
			if -rng.ExpFloat64() < logRatio {
				theta, beta = nextTheta, nextBeta
			}
			if i >= length*walkWarmup && i%walkThin == 0 {
				thetas[c], seconds[c] = append(thetas[c], theta.X), append(seconds[c], theta.Y)
				betas[c] = append(betas[c], beta)
			}
		}
	}
	beta := momentsOf(slices.Concat(betas[:]...))
	if inPlane {
		return withSecondAxis(w.summarise(thetas[:], beta), w.summarise(seconds[:], beta))
	}
	return w.summarise(thetas[:], beta)
}

// summarise takes the chains of one axis.
func (w *randomWalk) summarise(thetas [][]float64, beta moments) model.Score {
	rhat, ess := w.estimator.Estimate(diagnostics.Split(thetas))
	pooled := slices.Concat(thetas...)
	theta := momentsOf(pooled)
	lo, hi := w.tails.interval(pooled, theta)
	score := newScore(theta, lo, hi, beta, rhat, ess)
	if !(rhat <= maxRhat) {
		score.Status = model.NotConverged
	}
	return score
}
