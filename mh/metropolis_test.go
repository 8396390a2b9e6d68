package mh

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/testkit"
)

// The nodes are so far apart that the chords have a variance of 1.375, and only the
// acceptance step can bring that of the chain to 1.
func TestTheChainHasTheTargetsDistributionAndNotTheProposals(t *testing.T) {
	m := &metropolis{rng: newSplitMix(1, 1)}
	m.Window = lattice.Spanning(-7, 8, 1.5)
	for i := range m.Len() {
		log := -math.Pow(m.Node(i)-0.4, 2) / 2
		m.logPooled, m.pooled = append(m.logPooled, log), append(m.pooled, math.Exp(log))
	}
	m.fitProposal()
	chain := make([]float64, 1_000_000)
	m.run(chain)
	theta := momentsOf(chain)
	lo, hi := m.tails.interval(chain, theta)
	testkit.Near(t, "mean", theta.mean, 0.4, 0.004)
	testkit.Near(t, "sd", theta.sd(), 1, 0.003)
	testkit.Near(t, "lo", lo, 0.4-1.96, 0.01)
	testkit.Near(t, "hi", hi, 0.4+1.96, 0.01)
}

func TestAnAliasTablePicksInProportion(t *testing.T) {
	const picks = 1 << 20 // evenly spaced, so each column is cut to within one
	var table aliasTable
	for _, weights := range [][]float64{{1e-12, 0.2, 5, 0, 1, 1, 0.01}, {3}, {1, 1, 1}, {0.1, 0.7, 0.2}} {
		table.set(weights)
		shares := make([]float64, len(weights))
		for i := range uint32(picks) {
			shares[table.pick(i<<12)] += 1.0 / picks
		}
		for i, weight := range weights {
			testkit.Near(t, fmt.Sprint(i, " of ", weights), shares[i], weight/floats.Sum(weights), 10.0/picks)
		}
	}
}

func TestTheIntervalIsThatOfTheSortedDraws(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var tails tails
	for name, draw := range map[string]func() float64{
		"normal": rng.NormFloat64, "skewed": rng.ExpFloat64,
		"tied":     func() float64 { return math.Round(3 * rng.NormFloat64()) },
		"constant": func() float64 { return 1 },
	} {
		for range 50 {
			draws := make([]float64, 619) // the ranks are 15.5 from either end
			for i := range draws {
				draws[i] = draw()
			}
			lo, hi := tails.interval(draws, momentsOf(draws))
			slices.Sort(draws)
			testkit.Near(t, name+" lo", lo, (draws[14]+draws[15])/2, 1e-12)
			testkit.Near(t, name+" hi", hi, (draws[603]+draws[604])/2, 1e-12)
		}
	}
}

// The values are SplitMix64's well-known first three from the state 0.
func TestSplitMixGivesThePublishedStream(t *testing.T) {
	var rng splitMix
	for _, want := range []uint64{0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f} {
		var got uint64
		if rng, got = rng.next(); got != want {
			t.Errorf("got %#x, want %#x", got, want)
		}
	}
}
