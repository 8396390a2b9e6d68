package mh

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// planeUsers returns a fit in the plane whose draws differ as much as a small sample's do,
// and users who follow from one account to most of them.
func planeUsers() (*model.Fit, *model.Follows) {
	world := simulate.New(simulate.Population{
		Users: 400, Accounts: 40, MeanFollows: 8, InterestSD: 1.5, InPlane: true, Seed: 1,
	})
	fit := &model.Fit{Family: world.Family, Draws: testkit.Jitter(world.Truth, 3, 0.15)}
	byDegree := world.Follows.ByPattern()
	return fit, world.Follows.SelectUsers([]int{byDegree[0], byDegree[200], byDegree[350], byDegree[399]})
}

// bruteForceAround sums over a box of six sds either way from a score.
func bruteForceAround(s model.Score, fit *model.Fit, row model.Row) testkit.Posterior {
	around := func(mean, sd float32, perSD float64) lattice.Window {
		return lattice.Spanning(float64(mean-6*sd), float64(mean+6*sd), float64(sd)/perSD)
	}
	box := testkit.Box{
		Theta: around(s.Theta, s.ThetaSD, 5), Theta2: around(s.Theta2, s.Theta2SD, 5),
		Beta: around(s.Beta, s.BetaSD, 3),
	}
	return testkit.BruteForceIn(box, fit.Family, DefaultSettings.drawsOf(fit), row)
}

func scoreInPlane(t *testing.T, fit *model.Fit, f *model.Follows, method Method) (scores []model.Score) {
	t.Helper()
	settings := DefaultSettings
	settings.Method = method
	_, err := NewScorer(fit, settings).Score(t.Context(), f, 0, f.Len(), func(block []model.Score) error {
		scores = append(scores, block...)
		return nil
	})
	testkit.Must(t, err)
	return scores
}

func TestThePlaneMatchesBruteForce(t *testing.T) {
	testkit.SkipIfShort(t)
	fit, f := planeUsers()
	const columns = 999
	var draws [][]float64
	testkit.Must(t, NewDrawer(fit, DefaultSettings, columns).Draw(t.Context(), f, func(_ int, theta []float64) error {
		draws = append(draws, slices.Clone(theta))
		return nil
	}))
	// Each method's errors in sds: of a mean or an sd, and of an interval's end.
	tolerances := map[Method][2]float64{Quadrature: {0.02, 0.04}, Metropolis: {0.02, 0.4}}
	scores := map[Method][]model.Score{}
	for method := range tolerances {
		scores[method] = scoreInPlane(t, fit, f, method)
	}
	for user := range f.Len() {
		want := bruteForceAround(scores[Quadrature][user], fit, f.Row(user))
		for method, tolerance := range tolerances {
			near := func(what string, got float32, want, tolerance float64) {
				what = fmt.Sprint(method, ", ", f.Degree(user), " follows: ", what)
				testkit.Near(t, what, float64(got), want, tolerance)
			}
			got, second := scores[method][user], want.Second
			near("theta", got.Theta, want.Theta, tolerance[0]*want.ThetaSD)
			near("theta_sd", got.ThetaSD, want.ThetaSD, tolerance[0]*want.ThetaSD)
			near("theta_lo", got.ThetaLo, want.ThetaLo, tolerance[1]*want.ThetaSD)
			near("theta_hi", got.ThetaHi, want.ThetaHi, tolerance[1]*want.ThetaSD)
			near("theta2", got.Theta2, second.Mean, tolerance[0]*second.SD)
			near("theta2_sd", got.Theta2SD, second.SD, tolerance[0]*second.SD)
			near("theta2_lo", got.Theta2Lo, second.Lo, tolerance[1]*second.SD)
			near("theta2_hi", got.Theta2Hi, second.Hi, tolerance[1]*second.SD)
			near("beta", got.Beta, want.Beta, tolerance[0]*want.BetaSD)
			near("beta_sd", got.BetaSD, want.BetaSD, tolerance[0]*want.BetaSD)
		}

		first, second, noise := draws[user][:columns], draws[user][columns:], 3.5/math.Sqrt(columns)
		mean, sd := stat.MeanStdDev(second, nil)
		testkit.Near(t, "the draws' theta2", mean, want.Second.Mean, noise*sd)
		testkit.Near(t, "the draws' theta2_sd", sd, want.Second.SD, noise*sd)
		testkit.Near(t, "the draws' correlation", stat.Correlation(first, second, nil),
			want.Covariance/(want.ThetaSD*want.Second.SD), noise)
	}
}

func TestTheRandomWalkAgreesInThePlane(t *testing.T) {
	fit, f := planeUsers()
	f = f.SelectUsers([]int{2, 3})
	for user, got := range scoreInPlane(t, fit, f, RandomWalk) {
		want := scoreInPlane(t, fit, f, Quadrature)[user]
		testkit.Near(t, "theta", float64(got.Theta), float64(want.Theta), float64(want.ThetaSD)/2)
		testkit.Near(t, "theta2", float64(got.Theta2), float64(want.Theta2), float64(want.Theta2SD)/2)
	}
}
