package mh

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

const (
	// MinESS is the effective sample size of θ that Metropolis reaches for every
	// user whose status is OK.
	MinESS = 400
	// maxRhat is the published limit, above which a user is run for longer.
	maxRhat = 1.05

	chains = 2
	// A chain starts from the proposal, so a few steps make it stationary.
	burnIn = 8
	// The steps of each chain, at first and at most. A rerun doubles them.
	firstSteps, mostSteps = 320, 320 << 9
)

// metropolis is an independence sampler on the pair (d, θ), where d is a
// stage-one draw. Its target is p(θ | follows, d) / D, whose margin in θ is
// exactly the average over draws. It proposes d uniformly and θ from q, the
// user's pooled histogram, and accepts with probability min(1, w′/w), where
//
//	w = p(θ | follows, d) / q(θ)
//
// (Tierney 1994, Annals of Statistics 22(4), section 2.3). β is integrated out,
// so each state adds its conditional moments in place of a draw.
type metropolis struct {
	posterior
	seed uint64
	rng  rand.PCG

	guide             [256]int32 // guide[g] is the first cell to reach g/256
	logMass           []float64
	interest          []interestRow
	proposals         []state
	weight, logWeight []float64
	theta             []float64
	estimator         diagnostics.Estimator
	tails             tails
}

type interestRow struct{ beta, betaSquared []float64 }

type state struct{ theta, beta, betaSquared float64 }

func (m *metropolis) score(follows model.Row, pattern uint64) model.Score {
	m.set(follows)
	m.prepare()
	m.rng.Seed(m.seed, pattern)
	for steps := firstSteps; ; steps *= 2 {
		m.theta = vec.Resize(m.theta, chains*steps)
		var beta moments
		var halves [2 * chains][]float64
		for c := range chains {
			chain := m.theta[c*steps:][:steps]
			sums := m.run(chain)
			beta.mean += sums.beta / float64(len(m.theta))
			beta.meanSquare += sums.betaSquared / float64(len(m.theta))
			halves[2*c], halves[2*c+1] = chain[:steps/2], chain[steps/2:]
		}
		rhat, ess := m.estimator.Estimate(halves[:])
		converged := ess >= MinESS && rhat <= maxRhat
		if converged || steps >= mostSteps {
			theta := momentsOf(m.theta)
			lo, hi := m.tails.interval(m.theta, theta)
			score := newScore(theta, lo, hi, beta, rhat, ess)
			if !converged {
				score.Status = model.NotConverged
			}
			return score
		}
	}
}

// prepare gathers what every proposal for this user looks up.
func (m *metropolis) prepare() {
	cell := 0
	for g := range m.guide {
		for m.cumulative[cell] <= float64(g)/float64(len(m.guide)) {
			cell++
		}
		m.guide[g] = int32(cell)
	}
	m.logMass = vec.Resize(m.logMass, len(m.Mass))
	for d, mass := range m.Mass {
		m.logMass[d] = m.Shift[d] + math.Log(mass)
	}
	m.interest = vec.Resize(m.interest, m.Len())
	for i := range m.interest {
		m.interest[i].beta, m.interest[i].betaSquared = m.Interest(m.Node(i))
	}
}

// run fills chain with draws of θ, and returns the sums of β's moments.
func (m *metropolis) run(chain []float64) (sums state) {
	m.propose(burnIn + len(chain))
	current := 0
	for next := range m.proposals {
		if uniform(m.rng.Uint64())*m.weight[current] < m.weight[next] {
			current = next
		}
		if next >= burnIn {
			s := &m.proposals[current]
			chain[next-burnIn] = s.theta
			sums.beta += s.beta
			sums.betaSquared += s.betaSquared
		}
	}
	return sums
}

// propose draws n states and weighs them. Proposals do not depend on the chain,
// so all are made at once and their weights share one vector exponential.
func (m *metropolis) propose(n int) {
	m.proposals = vec.Resize(m.proposals, n)
	m.logWeight, m.weight = vec.Resize(m.logWeight, n), vec.Resize(m.weight, n)
	for i := range n {
		// The whole part of a uniform times D picks d; its fraction is uniform again.
		d, fraction := bits.Mul64(m.rng.Uint64(), uint64(len(m.logMass)))
		cell, position := m.position(uniform(fraction), int(m.guide[fraction>>56]))
		node := cell / cellsPerStep
		s := cubic(1 + position/cellsPerStep - float64(node))
		r, b := m.Rows[node:node+4], m.interest[node:node+4]
		m.logWeight[i] = s.apply(r[0].Log[d], r[1].Log[d], r[2].Log[d], r[3].Log[d])
		m.weight[i] = m.logMass[d] + m.logCell[cell]
		m.proposals[i] = state{
			theta:       m.thetaAt(position),
			beta:        s.apply(b[0].beta[d], b[1].beta[d], b[2].beta[d], b[3].beta[d]),
			betaSquared: s.apply(b[0].betaSquared[d], b[1].betaSquared[d], b[2].betaSquared[d], b[3].betaSquared[d]),
		}
	}
	vec.ExpDiff(m.weight, m.logWeight, m.weight)
}

// uniform maps random bits to [0, 1).
func uniform(random uint64) float64 { return float64(int64(random>>11)) / (1 << 53) }
