package placement

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/population"
)

// cell says how some users would take an account at each of phiNodes, with α = 0. Over their
// posterior its odds, exp(β − γ|θ − φ|²), are taken to be log-normal with their true mean and
// variance. That is exact where follows are rare, and where the posterior is narrow.
type cell struct {
	users int
	// logMean is the log of the mean odds, and sd that of the log odds.
	logMean, sd []float32
}

// newCell sums over the posterior along the second axis, and then along the first.
func newCell(posterior population.Cell, nodes phiNodes, gamma float64) cell {
	c := cell{posterior.Users, make([]float32, 0, nodes.len()), make([]float32, 0, nodes.len())}
	sections := posterior.Sections
	once, twice := make([]float64, len(sections)), make([]float64, len(sections))
	var terms []float64
	// logSum returns log Σ exp(logs[i] − weight · gap(i)²).
	logSum := func(logs []float64, weight float64, gap func(i int) float64) float64 {
		terms = terms[:0]
		for i, log := range logs {
			terms = append(terms, log-weight*gap(i)*gap(i))
		}
		return floats.LogSumExp(terms)
	}
	for row := range nodes.second.Len() {
		for i, s := range sections {
			gap := func(node int) float64 { return s.Theta2.Node(node) - nodes.second.Node(row) }
			once[i], twice[i] = logSum(s.Once, gamma, gap), logSum(s.Twice, 2*gamma, gap)
		}
		for column := range nodes.first.Len() {
			gap := func(i int) float64 { return sections[i].Theta - nodes.first.Node(column) }
			logMean := logSum(once, gamma, gap)
			c.logMean = append(c.logMean, float32(logMean))
			c.sd = append(c.sd, float32(math.Sqrt(max(logSum(twice, 2*gamma, gap)-2*logMean, 0))))
		}
	}
	return c
}

// saturation turns the mean odds of a follow into the odds of its mean chance, which are lower.
type saturation struct {
	// loss[i][j] is the log of their ratio, at sdNodes' node i and logMeanNodes' node j.
	loss [][]float64
}

var sdNodes, logMeanNodes = lattice.Spanning(0, 4, 0.0625), lattice.Spanning(-20, 16, 0.125)

func newSaturation(family model.Family, reference *model.Draw) saturation {
	// The chance is held short of 1, where its odds would be lost to rounding.
	const mostChance = 1 - 1e-9
	s, normal := saturation{make([][]float64, sdNodes.Len())}, lattice.Spanning(-6, 10, 0.25)
	for i := range s.loss {
		sd := sdNodes.Node(i)
		for j := range logMeanNodes.Len() {
			logMean, chance := logMeanNodes.Node(j), 0.0
			for node := range normal.Len() {
				z := normal.Node(node)
				chance += math.Exp(-z*z/2) * family.ChanceOfAny(reference, logMean-sd*sd/2+sd*z)
			}
			chance = min(chance*normal.Step/math.Sqrt(2*math.Pi), mostChance)
			s.loss[i] = append(s.loss[i], logMean-math.Log(chance/(1-chance)))
		}
	}
	return s
}

// logit returns the log odds of the mean chance.
func (s saturation) logit(logMean, sd float64) float64 {
	logMean = min(logMean, logMeanNodes.Hi())
	i, up := sdNodes.Between(sd)
	j, right := logMeanNodes.Between(logMean)
	below := s.loss[i][j] + right*(s.loss[i][j+1]-s.loss[i][j])
	above := s.loss[i+1][j] + right*(s.loss[i+1][j+1]-s.loss[i+1][j])
	return logMean - below - up*(above-below)
}
