// Package correspondence finds the leading axes of a correspondence analysis of
// a follow matrix, by reciprocal averaging (Hill 1973, Journal of Ecology 61(1)).
package correspondence

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// Converged is a number of rounds that is ample for a starting value.
const Converged = 300

// RandomStart returns a score for each account, to start from.
func RandomStart(accounts int, rng *rand.Rand) []float64 {
	scores := make([]float64, accounts)
	for j := range scores {
		scores[j] = rng.NormFloat64()
	}
	return scores
}

// Axis improves account scores for at most the given rounds, and returns them
// with the users'. In a round, each user takes the mean score of the accounts
// they follow, and each account that of its followers. Account scores have mean
// 0 and variance 1, weighted by followers, and are uncorrelated with any earlier axes.
func Axis(f *model.Follows, start []float64, rounds int, earlier ...[]float64) (accounts, users []float64) {
	followers := f.Weights()
	accounts, users = append(accounts, start...), make([]float64, f.Len())
	next := make([]float64, len(accounts))
	for range rounds {
		clear(next)
		for i := range users {
			users[i] = 0
			for _, j := range f.Of(i) {
				users[i] += accounts[j]
			}
			users[i] /= float64(max(f.Degree(i), 1))
			for _, j := range f.Of(i) {
				next[j] += users[i] / followers[j]
			}
		}
		for _, axis := range earlier {
			_, overlap := stat.LinearRegression(axis, next, followers, false)
			floats.AddScaled(next, -overlap, axis)
		}
		mean, sd := stat.PopMeanStdDev(next, followers)
		if !(sd > 1e-12) {
			break // the accounts' audiences are all alike
		}
		floats.AddConst(-mean, next)
		floats.Scale(1/sd, next)
		accounts, next = next, accounts
		if floats.Distance(accounts, next, math.Inf(1)) < 1e-4 {
			break
		}
	}
	return accounts, users
}
