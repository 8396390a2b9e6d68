package mh

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// quadrature scores a user by summing over the lattice.
type quadrature struct {
	posterior
	beta, betaSquared []float64 // weighted sums under each draw
}

func (q *quadrature) score(follows model.Row, _ uint64) model.Score {
	q.set(follows)
	q.beta, q.betaSquared = vec.Resize(q.beta, q.Draws()), vec.Resize(q.betaSquared, q.Draws())
	clear(q.beta)
	clear(q.betaSquared)
	var theta moments
	for i, row := range q.Rows {
		x := q.Node(i)
		theta.mean += q.pooled[i] * x
		theta.meanSquare += q.pooled[i] * x * x
		beta, betaSquared := q.Interest(x)
		vec.AddProduct(q.beta, row.Weight, beta)
		vec.AddProduct(q.betaSquared, row.Weight, betaSquared)
	}
	beta := moments{floats.Dot(q.beta, q.share), floats.Dot(q.betaSquared, q.share)}
	cell, lo := q.position(model.LowerTail, 0)
	_, hi := q.position(model.UpperTail, cell)
	return newScore(theta, q.thetaAt(lo), q.thetaAt(hi), beta, math.NaN(), math.NaN())
}
