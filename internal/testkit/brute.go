package testkit

import (
	"iter"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
)

// Margin is a posterior's mean, sd and central interval on one axis.
type Margin struct{ Mean, SD, Lo, Hi float64 }

// Posterior is a user's posterior by brute force.
type Posterior struct {
	Theta, ThetaSD, ThetaLo, ThetaHi, Beta, BetaSD float64
	// Second is θ on the second axis, and Covariance that of the two axes.
	Second     Margin
	Covariance float64
	// LogEvidence is log p(row | draw) for each draw.
	LogEvidence []float64
}

// Box is a fixed grid in θ and β.
type Box struct{ Theta, Theta2, Beta lattice.Window }

// Nodes yields each θ and β, with β running fastest and then the second axis.
func (b Box) Nodes() iter.Seq2[model.Position, float64] {
	return func(yield func(model.Position, float64) bool) {
		for cell := range b.Theta.Len() * b.Theta2.Len() * b.Beta.Len() {
			x, y, beta := b.indexes(cell)
			if !yield(model.Position{X: b.Theta.Node(x), Y: b.Theta2.Node(y)}, b.Beta.Node(beta)) {
				return
			}
		}
	}
}

func (b Box) indexes(cell int) (x, y, beta int) {
	point := cell / b.Beta.Len()
	return point / b.Theta2.Len(), point % b.Theta2.Len(), cell % b.Beta.Len()
}

// Cell returns the volume that a node stands for.
func (b Box) Cell() float64 { return b.Theta.Step * b.Theta2.Step * b.Beta.Step }

// WholePlane suits the integral of a user with a few follows, though not their quantiles.
var WholePlane = Box{lattice.Spanning(-6, 6, 0.25), lattice.Spanning(-6, 6, 0.25), lattice.Spanning(-12, 12, 0.3)}

// BruteForce is BruteForceIn for a line, on a grid that suits any user.
func BruteForce(family model.Family, draws []model.Draw, row model.Row) Posterior {
	box := Box{lattice.Spanning(-7, 7, 0.025), lattice.Window{Step: 1}, lattice.Spanning(-18, 18, 0.15)}
	return BruteForceIn(box, family, draws, row)
}

// BruteForceIn sums the family's definition over a grid, for each draw in turn. It shares
// nothing with the tables that it is used to test.
func BruteForceIn(box Box, family model.Family, draws []model.Draw, row model.Row) (p Posterior) {
	first, second := make([]float64, box.Theta.Len()), make([]float64, box.Theta2.Len())
	for d := range draws {
		var logs []float64
		for theta, beta := range box.Nodes() {
			logs = append(logs, family.LogJoint(&draws[d], row, theta, beta))
		}
		logSum := floats.LogSumExp(logs)
		p.LogEvidence = append(p.LogEvidence, logSum+math.Log(box.Cell()))
		for cell, log := range logs {
			x, y, b := box.indexes(cell)
			weight, beta := math.Exp(log-logSum)/float64(len(draws)), box.Beta.Node(b)
			first[x] += weight
			second[y] += weight
			p.Covariance += weight * box.Theta.Node(x) * box.Theta2.Node(y)
			p.Beta, p.BetaSD = p.Beta+weight*beta, p.BetaSD+weight*beta*beta
		}
	}
	theta := marginOf(box.Theta, first)
	p.Theta, p.ThetaSD, p.ThetaLo, p.ThetaHi = theta.Mean, theta.SD, theta.Lo, theta.Hi
	p.Second, p.BetaSD = marginOf(box.Theta2, second), math.Sqrt(p.BetaSD-p.Beta*p.Beta)
	p.Covariance -= p.Theta * p.Second.Mean
	return p
}

func marginOf(nodes lattice.Window, probabilities []float64) (m Margin) {
	values := make([]float64, nodes.Len())
	for i := range values {
		values[i] = nodes.Node(i)
	}
	m.Mean, m.SD = stat.PopMeanStdDev(values, probabilities)
	quantile := func(q float64) float64 {
		i := 0
		for ; probabilities[i] < q; i++ {
			q -= probabilities[i]
		}
		return values[i] + nodes.Step*(q/probabilities[i]-0.5)
	}
	m.Lo, m.Hi = quantile(diagnostics.LowerTail), quantile(diagnostics.UpperTail)
	return m
}

// Jitter returns n draws scattered round a truth, as a stage one would give.
func Jitter(truth model.Draw, n int, sd float64) []model.Draw {
	rng, draws := rand.New(rand.NewPCG(1, 2)), make([]model.Draw, n)
	for d := range draws {
		draws[d] = truth.WithRoom(0)
		draws[d].Gamma *= math.Exp(sd / 3 * rng.NormFloat64())
		draws[d].Dispersion *= math.Exp(sd / 3 * rng.NormFloat64())
		for j := range truth.Phi {
			draws[d].Alpha[j] += sd * rng.NormFloat64()
			draws[d].Phi[j] += sd * rng.NormFloat64()
			if truth.InPlane() {
				draws[d].Phi2[j] += sd * rng.NormFloat64()
			}
		}
	}
	return draws
}
