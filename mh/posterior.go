package mh

import (
	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// posterior holds one user's density on a lattice, under each draw.
type posterior struct {
	model.Density
	lattice.Batch
	// pooled is the probability of each node, averaged over the draws.
	pooled []float64

	// share[d] turns draw d's weights into its part of the pooled probability.
	share []float64
	// beta and betaSquared are weighted sums under each draw.
	beta, betaSquared []float64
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
	draws := p.Draws()
	p.share, p.pooled = vec.Resize(p.share, draws), vec.Resize(p.pooled, p.Len())
	for d, mass := range p.Mass {
		p.share[d] = 1 / (mass * float64(draws))
	}
	p.beta, p.betaSquared = vec.Resize(p.beta, draws), vec.Resize(p.betaSquared, draws)
	clear(p.beta)
	clear(p.betaSquared)
	for i, row := range p.Rows {
		x := p.Node(i)
		p.pooled[i] = floats.Dot(row.Weight, p.share)
		theta.mean += p.pooled[i] * x
		theta.meanSquare += p.pooled[i] * x * x
		given, squaredGiven := p.Interest(x)
		vec.AddProduct(p.beta, row.Weight, given)
		vec.AddProduct(p.betaSquared, row.Weight, squaredGiven)
	}
	return theta, moments{floats.Dot(p.beta, p.share), floats.Dot(p.betaSquared, p.share)}
}
