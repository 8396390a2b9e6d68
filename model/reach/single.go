package reach

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// A table of a single draw has vectors of one element, on which a call costs ten times its
// arithmetic. So its sums run along the accounts instead, and sharesAt[0] speaks for them all.
func (t *table) isSingle() bool { return len(t.draws) == 1 }

// singleLogOdds sets the shares to a_j + b_j θ.
func (r *Reader) singleLogOdds(theta model.Position) {
	vec.AddScaledTo(r.shares, r.intercept, theta.X, r.slope)
	if r.slope2 != nil {
		vec.AddScaled(r.shares, theta.Y, r.slope2)
	}
	r.sharesAt[0] = nil
}

// expShares replaces each share x by exp(x − shift).
func (r *Reader) expShares(shift float64) {
	r.product = vec.Resize(r.product, len(r.shares))
	for j := range r.product {
		r.product[j] = shift
	}
	vec.ExpDiff(r.shares, r.shares, r.product)
}

func (r *Reader) singleLogTotal(theta model.Position) float64 {
	r.singleLogOdds(theta)
	top := floats.Max(r.shares)
	r.expShares(top)
	return top + math.Log(floats.Sum(r.shares))
}

// singleCost returns Σ log(1 + u_j · odds), with one logarithm to so many factors.
func (r *Reader) singleCost(accounts []uint32, c *Column, odds float64, factors int) (cost float64) {
	if r.sharesAt[0] != c {
		r.singleLogOdds(c.theta)
		r.expShares(c.logTotal[0])
		r.sharesAt[0] = c
	}
	for some := range slices.Chunk(accounts, factors) {
		product := 1.0
		for _, j := range some {
			product *= 1 + odds*r.shares[j]
		}
		cost += math.Log(product)
	}
	return cost
}
