package mh

import (
	"math"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// posterior holds one user's density on a lattice, under each draw.
type posterior struct {
	model.Density
	lattice.Batch
	// pooled is the probability of each node, averaged over the draws, and logPooled its log.
	pooled, logPooled []float64

	// share[d] turns draw d's weights into its part of the pooled probability.
	share []float64
}

// tabulate finds the nodes that a user's density needs, and evaluates it there.
func (p *posterior) tabulate(row model.Row) {
	p.Set(row)
	window, peak := p.Locate()
	p.Integrate(p.LogDensity, p.Draws(), window, peak)
}

// set tabulates a user's density, and returns the moments of θ and β by summing over it.
func (p *posterior) set(row model.Row) (theta, beta moments) {
	p.tabulate(row)
	draws, nodes := p.Draws(), p.Len()
	p.share = vec.Resize(p.share, draws)
	for d, mass := range p.Mass {
		p.share[d] = 1 / (mass * float64(draws))
	}
	p.pooled, p.logPooled = vec.Resize(p.pooled, nodes), vec.Resize(p.logPooled, nodes)
	for i, row := range p.Rows {
		x := p.Node(i)
		given, squaredGiven := p.Interest(x)
		pooled, ofBeta, ofSquare := vec.WeightedSums(row.Weight, p.share, given, squaredGiven)
		theta.mean += pooled * x
		theta.meanSquare += pooled * x * x
		beta.mean += ofBeta
		beta.meanSquare += ofSquare
		p.pooled[i] = max(pooled, leastProbability)
		p.logPooled[i] = math.Log(p.pooled[i])
	}
	return theta, beta
}
