package model

import (
	"math/rand/v2"

	"github.com/perch/perch/internal/lattice"
)

// Family is a likelihood for what a user picks, given the predictor. Every step after
// stage one must use the family that stage one fitted. Package families lists them.
type Family interface {
	// Name is the family's in a saved fit, and in a Stan program's comment.
	Name() string
	// Statement is the likelihood as Stan would state it, with eta for the predictor.
	Statement() string
	// Dimensions returns the number of axes: 1 or 2.
	Dimensions() int
	// Counted reports whether it matters how often a user picked an account. If not,
	// a user is two numbers: their degree, and the sum of their accounts' slopes.
	Counted() bool
	// Scalars returns the parameters that the family adds to SharedScalars.
	Scalars() []Scalar

	// LogJoint returns log p(row, θ, β | d), summed account by account. It is the
	// definition that the densities and the Stan programs are checked against.
	LogJoint(d *Draw, row Row, theta Position, beta float64) float64
	// ChanceOfAny returns the chance that an account is picked at least once.
	ChanceOfAny(d *Draw, predictor float64) float64
	// Simulate appends one user's picks to f's Edges and Counts. The draw's accounts
	// must come in descending order of α.
	Simulate(f *Follows, d *Draw, theta Position, beta float64, rng *rand.Rand)
	// Tabulate returns a maker of densities under the draws. They share tables, which
	// fill as they are read.
	Tabulate(draws []Draw) func() Density
	// Predict returns a maker of predictive densities under the draws, which share tables too.
	Predict(draws []Draw) func() Predictive
}

// Predictive is the chance of a new user's follows. It serves one goroutine.
type Predictive interface {
	// LogGivenDegree sets dst to log p(row | k) under each draw, with θ and β integrated out
	// and no constant dropped. k, the number of accounts in the row, is at least 1.
	LogGivenDegree(dst []float64, row Row)
}

// Density is the posterior of one user's θ under each draw, with β integrated out. It
// serves one goroutine, and one user after another.
type Density interface {
	// Set chooses the user. Call it before anything else.
	Set(Row)
	// Draws returns the number of draws.
	Draws() int
	// Locate returns a window that holds and resolves the density under the first draw,
	// and its highest node.
	Locate() (w lattice.Window, peak float64)
	// LogDensity sets dst to the log density under each draw, up to a constant for each.
	LogDensity(dst []float64, theta float64)
	// Interest returns E[β | θ] and E[β² | θ] under each draw.
	Interest(theta float64) (beta, betaSquared []float64)
	// Given returns the likelihood at θ under the first draw, with β not integrated
	// out, in the terms of package reach: log U(θ), and the log likelihood of the reach
	// less the terms in the followed accounts' intercepts and slopes.
	Given(theta Position) (logTotal float64, ofReach func(reach float64) float64)
}

// PlaneDensity is the Density of a family with two axes. Its θ is the first coordinate, with
// the second integrated out.
type PlaneDensity interface {
	Density
	// Second returns a Density, on the same tables, whose θ is the second coordinate.
	Second() Density
	// Across returns the density of the second coordinate, at a node of the first that has been
	// evaluated. Each draw has it shifted by an amount of its own.
	Across(theta float64) (section *lattice.Section, shifts []float64)
}
