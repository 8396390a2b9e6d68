package mh

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/simulate"
)

// drawAll takes the stage-one draws as they are, as scorerOf does.
func drawAll(tb testing.TB, fit *model.Fit, f *model.Follows, columns int, s Settings) (all [][]float64) {
	tb.Helper()
	s.Draws, s.InterestPrior = len(fit.Draws), model.StageOneInterest
	testkit.Must(tb, NewDrawer(fit, s, columns).Draw(tb.Context(), f, func(user int, theta []float64) error {
		if user != len(all) {
			tb.Errorf("user %d came in place %d", user, len(all))
		}
		all = append(all, theta)
		return nil
	}))
	return all
}

func TestTheTruthsRankAmongTheDrawsIsUniform(t *testing.T) {
	testkit.SkipIfShort(t)
	const columns = 19
	for name, p := range map[string]simulate.Population{
		"light users": {Users: 20_000, Accounts: 60, MeanFollows: 1, InterestSD: 1, Seed: 1},
		"heavy users": {Users: 10_000, Accounts: 300, MeanFollows: 60, InterestSD: 1, Seed: 2},
		"counts":      {Users: 2000, Accounts: 20, MeanFollows: 5, InterestSD: 1, Dispersion: 1, Seed: 3},
	} {
		world := simulate.New(p)
		fit := &model.Fit{Family: world.Family, Draws: []model.Draw{world.Truth}}
		ranks := make([]float64, columns+1)
		for user, draws := range drawAll(t, fit, world.Follows, columns, Settings{Seed: 1, Workers: 2}) {
			rank, _ := slices.BinarySearch(slices.Sorted(slices.Values(draws)), world.Theta[user])
			ranks[rank]++
		}
		chiSquared := stat.ChiSquare(ranks, slices.Repeat([]float64{float64(p.Users) / (columns + 1)}, columns+1))
		chance := distuv.ChiSquared{K: columns}.Survival(chiSquared)
		t.Logf("%s: χ² = %.1f on %d degrees of freedom, p = %.2f", name, chiSquared, columns, chance)
		if chance < 0.01 {
			t.Errorf("%s: the ranks are %v", name, ranks)
		}
	}
}

// Many users have one list of follows. Each column of their draws must be an independent
// sample from the posterior under that column's stage-one draw.
func TestAColumnMatchesBruteForceUnderItsOwnDraw(t *testing.T) {
	testkit.SkipIfShort(t)
	const users = 100_000
	truth := simulate.New(simulate.Population{
		Users: 1, Accounts: 8, MeanFollows: 3, InterestSD: 1, Dispersion: 0.8, Seed: 3,
	}).Truth
	draws, root := testkit.Jitter(truth, 2, 0.5), math.Sqrt(users)
	for family, row := range map[model.Family]model.Row{
		distance.Family{}: {Accounts: []uint32{2}},
		counts.Family{}:   {Accounts: []uint32{0, 1, 4}, Counts: []uint32{7, 2, 50}},
	} {
		f := followsOf(slices.Repeat([]model.Row{row}, users)...)
		f.Users.Reset()
		for user := range users {
			f.Users.AppendString(fmt.Sprint(user))
		}
		var columns [3][]float64
		for _, theta := range drawAll(t, &model.Fit{Family: family, Draws: draws}, f, 3, Settings{Workers: 2}) {
			for c := range columns {
				columns[c] = append(columns[c], theta[c])
			}
		}
		testkit.Near(t, "r between columns of one draw", stat.Correlation(columns[0], columns[2], nil), 0, 4/root)
		testkit.Near(t, "r between neighbours", stat.Correlation(columns[0][1:], columns[0][:users-1], nil), 0, 4/root)
		for c, column := range columns {
			want, what := testkit.BruteForce(family, draws[c%2:][:1], row), fmt.Sprint(family.Name(), " ", c)
			mean, sd := stat.MeanStdDev(column, nil)
			testkit.Near(t, what+" mean", mean, want.Theta, 4*want.ThetaSD/root)
			testkit.Near(t, what+" sd", sd, want.ThetaSD, 4*want.ThetaSD/root)
			slices.Sort(column)
			for at, share := range map[float64]float64{
				want.ThetaLo: diagnostics.LowerTail, want.ThetaHi: diagnostics.UpperTail,
			} {
				got := stat.CDF(at, stat.Empirical, column, nil)
				testkit.Near(t, what+" tail", got, share, 4*math.Sqrt(share*(1-share))/root)
			}
		}
	}
}

func TestDrawsDependOnlyOnTheUserAndTheSeed(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 600, Accounts: 12, MeanFollows: 2, InterestSD: 1, Seed: 2})
	fit := &model.Fit{Family: world.Family, Draws: testkit.Jitter(world.Truth, 10, 0.1)}
	all := drawAll(t, fit, world.Follows, 4, Settings{Seed: 7, Workers: 1})
	some := rand.New(rand.NewPCG(1, 1)).Perm(600)[:200]
	for i, got := range drawAll(t, fit, world.Follows.SelectUsers(some), 4, Settings{Seed: 7, Workers: 5}) {
		if !slices.Equal(got, all[some[i]]) {
			t.Fatal("draws changed with the other users, their order or the workers")
		}
	}
	if drawAll(t, fit, world.Follows, 4, Settings{Seed: 8, Workers: 1})[0][0] == all[0][0] {
		t.Error("another seed gave the same draw")
	}
}
