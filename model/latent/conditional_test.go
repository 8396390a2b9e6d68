package latent

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// checkConditional compares the likelihood with a definition, up to a constant, within two sds.
func checkConditional(t *testing.T, w *simulate.World, row model.Row, tolerance float64, want func(float64) float64) {
	t.Helper()
	slopeSum := 0.0
	for i, j := range row.Accounts {
		slopeSum += float64(row.Count(i)) * w.Truth.Slope(int(j)).X
	}
	shared := conditional(w.Family.Tabulate([]model.Draw{w.Truth})(), row, w.Family.Counted())
	for theta := -2.0; theta <= 2; theta += 0.5 {
		got := shared(model.Position{X: theta}) + theta*slopeSum - shared(model.Position{})
		testkit.Near(t, fmt.Sprint(row, " at ", theta), got, want(theta)-want(0), tolerance)
	}
}

func TestTheLikelihoodOfFollowsIsConditionalOnTheirNumber(t *testing.T) {
	const accounts = 16
	w := simulate.New(simulate.Population{Accounts: accounts, MeanFollows: 3, InterestSD: 1, Seed: 1})
	rowOf := func(set []int) (row model.Row) {
		for _, j := range set {
			row.Accounts = append(row.Accounts, uint32(j))
		}
		return row
	}
	for _, k := range []int{1, 2, 3, 6, 13, accounts} {
		sets := combin.Combinations(accounts, k)
		row := rowOf(sets[len(sets)/3])
		checkConditional(t, w, row, 0.06, func(theta float64) float64 {
			const beta = 0.3 // any will do
			logs := make([]float64, len(sets))
			for i, set := range sets {
				logs[i] = w.Family.LogJoint(&w.Truth, rowOf(set), model.Position{X: theta}, beta)
			}
			return w.Family.LogJoint(&w.Truth, row, model.Position{X: theta}, beta) - floats.LogSumExp(logs)
		})
	}
}

func TestTheLikelihoodOfCountsHasAFlatPriorOnInterest(t *testing.T) {
	w := simulate.New(simulate.Population{Accounts: 30, MeanFollows: 3, InterestSD: 1, Dispersion: 1.5, Seed: 1})
	for _, row := range []model.Row{
		{Accounts: []uint32{4}, Counts: []uint32{2}}, {Accounts: []uint32{0, 3, 8}, Counts: []uint32{40, 2, 7}},
	} {
		checkConditional(t, w, row, 0.02, func(theta float64) float64 {
			var logs []float64
			for beta := -20.0; beta < 20; beta += 0.05 {
				at := model.Position{X: theta}
				logs = append(logs, w.Family.LogJoint(&w.Truth, row, at, beta)-w.Truth.LogPrior(at, beta))
			}
			return floats.LogSumExp(logs)
		})
	}
}

func TestTheSummitIsFoundBetweenNodes(t *testing.T) {
	for _, k := range []float64{2, 7, 300} {
		height, curvature := climb(func(s float64) float64 { return k*s - math.Exp(s) }, -3).top()
		testkit.Near(t, "height", height, k*math.Log(k)-k, 1e-4*k)
		testkit.Near(t, "curvature", curvature, k, 0.01*k)
	}
}
