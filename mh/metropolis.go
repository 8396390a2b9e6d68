package mh

import (
	"math"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/lattice"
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
	firstSteps, mostSteps = 312, 312 << 8
)

// metropolis is an independence sampler on θ. Its target p is the average over stage-one draws
// of p(θ | follows, draw): the draw is summed out at each node, as β is integrated out, and a
// cubic gives log p between the nodes. It proposes from q, which joins the nodes' densities with
// straight lines, and accepts with probability min(1, w′/w), where
//
//	w = p(θ) / q(θ)
//
// (Tierney 1994, Annals of Statistics 22(4), section 2.3). Chords lie above a
// density's tails, so w is bounded and the chain never sticks.
//
// The chains give the interval. The means and sds are sums over the table that the proposal
// needs anyway. Users with the same follows share their chains, so an error in the mean would
// not average out over a group.
type metropolis struct {
	posterior
	seed uint64
	rng  splitMix

	nodes aliasTable
	// pieces[i] ends at node i.
	pieces []piece
	// Each proposal has a position, and log p, p and q there.
	positions                   []position
	logTargets, targets, chords []float64

	theta     []float64
	estimator diagnostics.Estimator
	tails     tails
}

// position counts steps of the lattice from the node before its first, in fixed point.
type position int64

const wholeStep position = 1 << 32

// piece holds log p and q between two nodes, as functions of the part of the way from the first.
type piece struct {
	logTarget   lattice.Polynomial
	chord, rise float64
}

func (m *metropolis) score(follows model.Row, pattern uint64) model.Score {
	theta, beta := m.set(follows)
	m.fitProposal()
	m.rng = newSplitMix(m.seed, pattern)
	for steps := firstSteps; ; steps *= 2 {
		m.theta = vec.Resize(m.theta, chains*steps)
		var halves [2 * chains][]float64
		for c := range chains {
			chain := m.theta[c*steps:][:steps]
			m.run(chain)
			halves[2*c], halves[2*c+1] = chain[:steps/2], chain[steps/2:]
		}
		rhat, ess := m.estimator.Estimate(halves[:])
		converged := ess >= MinESS && rhat <= maxRhat
		if converged || steps >= mostSteps {
			lo, hi := m.tails.interval(m.theta, theta)
			score := newScore(theta, lo, hi, beta, rhat, ess)
			if !converged {
				score.Status = model.NotConverged
			}
			return score
		}
	}
}

// fitProposal sets p and q from the pooled density.
func (m *metropolis) fitProposal() {
	m.nodes.set(m.pooled)
	// The outermost steps hold no mass to speak of, and lack a cubic's four nodes.
	outside := piece{logTarget: lattice.Constant(math.Inf(-1)), chord: 1}
	m.pieces = append(m.pieces[:0], outside, outside)
	for i := 2; i < m.Len()-1; i++ {
		m.pieces = append(m.pieces, piece{
			logTarget: lattice.Through(m.logPooled[i-2:]), chord: m.pooled[i-1], rise: m.pooled[i] - m.pooled[i-1],
		})
	}
	m.pieces = append(m.pieces, outside, outside)
}

// run fills chain with draws of θ. Proposals do not depend on the chain, so all are made at
// once, and share one vector exponential.
func (m *metropolis) run(chain []float64) {
	m.propose(burnIn + len(chain))
	m.evaluate()
	targets, chords := m.targets[:len(m.positions)], m.chords[:len(m.positions)]
	origin, scale := m.Node(-1), m.Step/float64(wholeStep)
	rng, random := m.rng, uint64(0)
	current, weight := m.positions[0], targets[0]/chords[0]
	for i, proposed := range m.positions {
		rng, random = rng.next()
		if proposedWeight := targets[i] / chords[i]; uniform(random)*weight < proposedWeight {
			current, weight = proposed, proposedWeight
		}
		if i >= burnIn {
			chain[i-burnIn] = origin + scale*float64(current)
		}
	}
	m.rng = rng
}

// propose draws n positions from q. A node, moved by the difference of two uniforms, has the
// density of the chords. The uniforms have 16 bits each, and the choice of a node the other 32.
func (m *metropolis) propose(n int) {
	m.positions = vec.Resize(m.positions, n)
	positions, rng, random := m.positions, m.rng, uint64(0)
	for i := range positions {
		rng, random = rng.next()
		node, offset := position(m.nodes.pick(uint32(random))), position(random>>48)-position(uint16(random>>32))
		positions[i] = (node+1)*wholeStep + offset*(wholeStep>>16)
	}
	m.rng = rng
}

// evaluate sets p and q at each position.
func (m *metropolis) evaluate() {
	n := len(m.positions)
	m.logTargets, m.targets, m.chords = vec.Resize(m.logTargets, n), vec.Resize(m.targets, n), vec.Resize(m.chords, n)
	pieces, logTargets, chords := m.pieces, m.logTargets[:n], m.chords[:n]
	for i, at := range m.positions {
		piece, part := &pieces[at>>32], float64(uint32(at))/float64(wholeStep)
		logTargets[i] = piece.logTarget.At(part)
		chords[i] = piece.chord + part*piece.rise
	}
	vec.Exp(m.targets, logTargets)
}
