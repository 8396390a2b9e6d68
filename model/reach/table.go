// Package reach holds what the families share: the sums over all accounts, which are
// the same for every user.
//
// With intercepts a_j = α_j − γφ_j² and slopes b_j = 2γφ_j, let
//
//	U(θ) = Σ_j exp(a_j + b_j θ)      u_j(θ) = exp(a_j + b_j θ) / U(θ)
//	s = β − γθ² + log U(θ)           A(θ, s) = Σ_j log(1 + u_j(θ) eˢ)
//
// In the plane, θ and the slopes are vectors, and their products are dot products.
//
// The odds of following j are u_j eˢ. So s, the reach, is the log of a user's total
// odds, and A, the cost, is minus the log of their chance of following nothing. Both
// are computed with no interpolation, at the lattice nodes that some user needs, for
// all draws at once: every vector here has a value for each draw.
package reach

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// table holds U and A for a set of draws.
type table struct {
	draws []model.Draw
	// intercept and the slopes hold one account's vector after another. slope2, that of
	// the second axis, is nil on a line.
	intercept, slope, slope2 []float64
	// precision is that of β's prior.
	precision    []float64
	everyAccount []uint32
	columns      lattice.PlaneMemo[Column]
}

// Column holds the table at one θ.
type Column struct {
	theta     model.Position
	logTotal  []float64 // log U(θ)
	meanReach []float64 // the s at which β = μ_β
	cost      lattice.Memo[[]float64]
	// tail is nil unless there are very many accounts.
	tail *tail
}

func newTable(draws []model.Draw) *table {
	t := &table{draws: draws}
	for j := range draws[0].Phi {
		t.everyAccount = append(t.everyAccount, uint32(j))
		for d := range draws {
			t.intercept = append(t.intercept, draws[d].Intercept(j))
			t.slope = append(t.slope, draws[d].Slope(j).X)
			if draws[d].InPlane() {
				t.slope2 = append(t.slope2, draws[d].Slope(j).Y)
			}
		}
	}
	for _, draw := range draws {
		t.precision = append(t.precision, 1/(draw.SigmaBeta*draw.SigmaBeta))
	}
	return t
}

// account returns account j's part of a slice that is laid out like table.slope.
func (t *table) account(all []float64, j uint32) []float64 {
	return all[int(j)*len(t.draws):][:len(t.draws)]
}

// Reader reads a table for one goroutine, and fills in what is missing. Values
// depend on their node alone, so it does not matter who computes them, or when.
type Reader struct {
	*table
	// shares holds u_j(θ), laid out like table.slope: for account j, in the column sharesAt[j].
	shares   []float64
	sharesAt []*Column
	product  []float64
	locator  lattice.Locator
	batch    lattice.Batch
}

func newReader(t *table) *Reader {
	return &Reader{table: t, shares: make([]float64, len(t.slope)), sharesAt: make([]*Column, len(t.everyAccount))}
}

// logOdds returns a_j + b_j θ, in the place of account j's shares.
func (r *Reader) logOdds(j uint32, theta model.Position) []float64 {
	u := r.account(r.shares, j)
	vec.AddScaledTo(u, r.account(r.intercept, j), theta.X, r.account(r.slope, j))
	if r.slope2 != nil {
		vec.AddScaled(u, theta.Y, r.account(r.slope2, j))
	}
	r.sharesAt[j] = nil
	return u
}

// share returns u_j(θ).
func (r *Reader) share(j uint32, c *Column) []float64 {
	if r.sharesAt[j] != c {
		u := r.logOdds(j, c.theta)
		vec.ExpDiff(u, u, c.logTotal)
		r.sharesAt[j] = c
	}
	return r.account(r.shares, j)
}

// Column returns the table at θ.
func (r *Reader) Column(theta model.Position) *Column {
	if c := r.columns.Load(theta); c != nil {
		return c
	}
	c := &Column{theta: theta, meanReach: make([]float64, len(r.draws))}
	if r.isSingle() {
		c.logTotal = []float64{r.singleLogTotal(theta)}
	} else {
		c.logTotal = r.logTotals(theta)
		if len(r.everyAccount) > manyAccounts {
			c.tail = r.newTail(c)
		}
	}
	for d, draw := range r.draws {
		c.meanReach[d] = draw.MuBeta - model.Bend(draw.Gamma, theta) + c.logTotal[d]
	}
	return r.columns.Store(theta, c)
}

// logTotals returns log U(θ). The sum is taken relative to its largest term, lest it overflow.
func (r *Reader) logTotals(theta model.Position) []float64 {
	top, totals := slices.Repeat([]float64{math.Inf(-1)}, len(r.draws)), make([]float64, len(r.draws))
	for _, j := range r.everyAccount {
		for d, x := range r.logOdds(j, theta) {
			if x > top[d] {
				top[d] = x
			}
		}
	}
	for _, j := range r.everyAccount {
		u := r.account(r.shares, j)
		vec.ExpDiff(u, u, top)
		floats.Add(totals, u)
	}
	for d, total := range totals {
		totals[d] = top[d] + math.Log(total)
	}
	return totals
}

// Cost returns A(θ, s), for the column at θ. The caller must not change it.
func (r *Reader) Cost(c *Column, reach float64) []float64 {
	if cost := c.cost.Load(reach); cost != nil {
		return *cost
	}
	cost := make([]float64, len(r.draws))
	summed := r.everyAccount
	if c.tail != nil && c.tail.addCost(cost, reach) {
		summed = c.tail.others
	}
	r.AddCost(cost, 1, summed, c, reach)
	return *c.cost.Store(reach, &cost)
}

// AddCost adds weight · Σ log(1 + u_j(θ) eˢ), over the given accounts, to dst.
func (r *Reader) AddCost(dst []float64, weight float64, accounts []uint32, c *Column, reach float64) {
	// One logarithm serves as many factors as cannot overflow. Each is at most
	// 1 + eˢ, and all together at most exp(eˢ), since the shares sum to 1.
	odds, factors := math.Exp(reach), len(r.everyAccount)
	if odds > vec.ExpLimit {
		factors = max(1, int(vec.ExpLimit/model.Softplus(reach)))
	}
	if r.isSingle() {
		dst[0] += weight * r.singleCost(accounts, c, odds, factors)
		return
	}
	r.product = vec.Resize(r.product, len(dst))
	for some := range slices.Chunk(accounts, factors) {
		clear(r.product)
		floats.AddConst(1, r.product)
		for _, j := range some {
			vec.MulOnePlus(r.product, odds, r.share(j, c))
		}
		for d, product := range r.product {
			dst[d] += weight * math.Log(product)
		}
	}
}
