package families

import (
	"fmt"
	"math"
	"math/bits"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/simulate"
)

// bruteDegrees returns p(k | d) for each k, by summing every set of accounts over a fixed grid.
func bruteDegrees(family model.Family, d *model.Draw) []float64 {
	box := testkit.Box{
		Theta: lattice.Spanning(-7, 7, 0.125), Theta2: lattice.Window{Step: 1}, Beta: lattice.Spanning(-20, 20, 0.25),
	}
	if d.InPlane() {
		box = testkit.WholePlane
	}
	chances, ofAny := make([]float64, len(d.Phi)+1), make([]float64, len(d.Phi))
	for theta, beta := range box.Nodes() {
		for j := range ofAny {
			ofAny[j] = family.ChanceOfAny(d, d.Predictor(j, theta, beta))
		}
		prior := math.Exp(d.LogPrior(theta, beta)) * box.Cell()
		for set := range uint(1) << len(ofAny) {
			chance := prior
			for j, p := range ofAny {
				if set>>j&1 == 0 {
					p = 1 - p
				}
				chance *= p
			}
			chances[bits.OnesCount(set)] += chance
		}
	}
	return chances
}

func TestThePredictiveDensityMatchesBruteForce(t *testing.T) {
	testkit.SkipIfShort(t)
	truth := simulate.New(simulate.Population{
		Users: 1, Accounts: 6, MeanFollows: 3, InterestSD: 1, Dispersion: 0.8, Seed: 3,
	}).Truth
	draws := testkit.Jitter(truth, 2, 0.2)
	draws[1].MuTheta, draws[1].SigmaTheta, draws[1].SigmaBeta = 0.2, 1.15, 3
	for family, rows := range map[model.Family][]model.Row{
		distance.Family{}: {
			{Accounts: []uint32{2}}, {Accounts: []uint32{0, 1}}, {Accounts: []uint32{1, 3, 5}},
			{Accounts: []uint32{0, 1, 2, 3, 4, 5}},
		},
		counts.Family{}: {
			{Accounts: []uint32{2}, Counts: []uint32{1}},
			{Accounts: []uint32{0, 1, 4, 5}, Counts: []uint32{37, 2, 9, 1}},
		},
	} {
		predictive, got := family.Predict(draws)(), make([]float64, len(draws))
		chances := [][]float64{bruteDegrees(family, &draws[0]), bruteDegrees(family, &draws[1])}
		for _, row := range rows {
			predictive.LogGivenDegree(got, row)
			for d, logEvidence := range testkit.BruteForce(family, draws, row).LogEvidence {
				want := logEvidence - math.Log(chances[d][len(row.Accounts)])
				testkit.Near(t, fmt.Sprint(family.Name(), row, d), got[d], want, 1e-4)
			}
		}
	}
}

// Under one draw the plane's integrals are exact. Under several, each has an error of its own,
// and those cancel in their mean.
func TestThePredictiveDensityInThePlaneMatchesBruteForce(t *testing.T) {
	testkit.SkipIfShort(t)
	world := simulate.New(simulate.Population{Users: 3, Accounts: 6, MeanFollows: 3, InterestSD: 1, InPlane: true})
	draws := testkit.Jitter(world.Truth, 2, 0.1)
	chances := [][]float64{bruteDegrees(world.Family, &draws[0]), bruteDegrees(world.Family, &draws[1])}
	for user := range world.Follows.Len() {
		row := world.Follows.Row(user)
		want := testkit.BruteForceIn(testkit.WholePlane, world.Family, draws, row).LogEvidence
		for d := range want {
			want[d] -= math.Log(chances[d][len(row.Accounts)])
		}
		for n, tolerance := range map[int]float64{1: 1e-4, 2: 2e-3} {
			got := make([]float64, n)
			world.Family.Predict(draws[:n])().LogGivenDegree(got, row)
			testkit.Near(t, fmt.Sprint(row, n), floats.LogSumExp(got), floats.LogSumExp(want[:n]), tolerance)
		}
	}
}

// With many accounts, the sets of all but one of them can still be listed.
func TestThePredictiveDensitySumsToOneForHeavyUsers(t *testing.T) {
	const accounts = 250
	truth := simulate.New(simulate.Population{Users: 1, Accounts: accounts, MeanFollows: 30, InterestSD: 3}).Truth
	predictive, log, total := distance.Family{}.Predict([]model.Draw{truth})(), []float64{0}, 0.0
	for missing := range uint32(accounts) {
		var row model.Row
		for j := range uint32(accounts) {
			if j != missing {
				row.Accounts = append(row.Accounts, j)
			}
		}
		predictive.LogGivenDegree(log, row)
		total += math.Exp(log[0])
	}
	testkit.Near(t, "the total", total, 1, 1e-4)
}
