package mh

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/simulate"
)

// scorerOf takes the draws as they are: all of them, with their own prior on interest.
func scorerOf(family model.Family, draws []model.Draw, s Settings) *Scorer {
	s.Draws, s.InterestPrior = len(draws), model.StageOneInterest
	return NewScorer(&model.Fit{Family: family, Draws: draws}, s)
}

func scoreWith(tb testing.TB, scorer *Scorer, f *model.Follows) (all []model.Score) {
	tb.Helper()
	_, err := scorer.Score(tb.Context(), f, 0, f.Len(), func(scores []model.Score) error {
		all = append(all, scores...)
		return nil
	})
	testkit.Must(tb, err)
	return all
}

func scoreAll(tb testing.TB, draws []model.Draw, f *model.Follows, s Settings) []model.Score {
	tb.Helper()
	return scoreWith(tb, scorerOf(distance.Family{}, draws, s), f)
}

func followsOf(rows ...model.Row) *model.Follows {
	f := &model.Follows{Starts: []uint32{0}}
	for _, row := range rows {
		f.Users.AppendString("")
		f.Edges, f.Counts = append(f.Edges, row.Accounts...), append(f.Counts, row.Counts...)
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
	}
	return f
}

func TestQuadratureMatchesBruteForce(t *testing.T) {
	testkit.SkipIfShort(t)
	truth := simulate.New(simulate.Population{
		Users: 1, Accounts: 8, MeanFollows: 3, InterestSD: 1, Dispersion: 0.8, Seed: 3,
	}).Truth
	everyone := []uint32{0, 1, 2, 3, 4, 5, 6, 7}
	for family, rows := range map[model.Family][]model.Row{
		distance.Family{}: {
			{Accounts: []uint32{2}}, {Accounts: []uint32{0, 1}}, {Accounts: []uint32{1, 3, 5, 7}}, {Accounts: everyone},
		},
		counts.Family{}: {
			{Accounts: []uint32{2}, Counts: []uint32{1}}, {Accounts: []uint32{0, 1, 4}, Counts: []uint32{37, 2, 500}},
		},
	} {
		for _, prior := range []model.InterestPrior{model.WideInterest, model.StageOneInterest} {
			draws := prior.Apply(testkit.Jitter(truth, 5, 0.15), model.AllUsers)
			draws[0].MuTheta, draws[0].SigmaTheta = 0.2, 1.15 // as the scale step gives
			scorer := scorerOf(family, draws, Settings{Method: Quadrature, Workers: 2})
			for i, got := range scoreWith(t, scorer, followsOf(rows...)) {
				want, what := testkit.BruteForce(family, draws, rows[i]), fmt.Sprint(family.Name(), " ", prior, " ",
					rows[i])
				testkit.Near(t, what+" theta", float64(got.Theta), want.Theta, 0.001*want.ThetaSD)
				testkit.Near(t, what+" theta_sd", float64(got.ThetaSD), want.ThetaSD, 0.001*want.ThetaSD)
				testkit.Near(t, what+" theta_lo", float64(got.ThetaLo), want.ThetaLo, 0.01*want.ThetaSD)
				testkit.Near(t, what+" theta_hi", float64(got.ThetaHi), want.ThetaHi, 0.01*want.ThetaSD)
				testkit.Near(t, what+" beta", float64(got.Beta), want.Beta, 0.001*want.BetaSD)
				testkit.Near(t, what+" beta_sd", float64(got.BetaSD), want.BetaSD, 0.001*want.BetaSD)
			}
		}
	}
}

// Over many users, the sampler's errors must be as large as its ESS says, and no
// larger: standardised, they are standard normal. That must hold however widely
// the stage-one draws scatter.
func TestMetropolisErrorsMatchItsESS(t *testing.T) {
	testkit.SkipIfShort(t)
	world := simulate.New(simulate.Population{Users: 3000, Accounts: 150, MeanFollows: 25, InterestSD: 1, Seed: 1})
	for _, scatter := range []float64{0.03, 0.6} {
		draws := model.WideInterest.Apply(testkit.Jitter(world.Truth, 20, scatter), model.AllUsers)
		exact := scoreAll(t, draws, world.Follows, Settings{Method: Quadrature, Workers: 2})
		sampler := scorerOf(world.Family, draws, Settings{Method: Metropolis, Seed: 1}).newSampler().(*metropolis)
		var z, sdRatio, lo, hi []float64
		for i, want := range exact {
			row := world.Follows.Row(i)
			got := sampler.score(row, hashPattern(row))
			if got.Status != model.OK || got.ESS < MinESS {
				t.Fatalf("user %d: %+v", i, got)
			}
			// Users who share a pattern must share no error in these.
			if got.Theta != want.Theta || got.ThetaSD != want.ThetaSD || got.Beta != want.Beta {
				t.Fatalf("user %d: got %+v, want the moments of %+v", i, got, want)
			}
			chains, sd := momentsOf(sampler.theta), float64(want.ThetaSD)
			z = append(z, (chains.mean-float64(want.Theta))/sd*math.Sqrt(float64(got.ESS)))
			sdRatio = append(sdRatio, chains.sd()/sd)
			lo = append(lo, float64(got.ThetaLo-want.ThetaLo)/sd)
			hi = append(hi, float64(got.ThetaHi-want.ThetaHi)/sd)
		}
		testkit.Near(t, "mean z", stat.Mean(z, nil), 0, 0.08)
		testkit.Near(t, "sd of z", stat.StdDev(z, nil), 1, 0.08)
		testkit.Near(t, "ratio of sds", stat.Mean(sdRatio, nil), 1, 0.005)
		testkit.Near(t, "bias of theta_lo", stat.Mean(lo, nil), 0, 0.02)
		testkit.Near(t, "bias of theta_hi", stat.Mean(hi, nil), 0, 0.02)
	}
}

func TestRandomWalkIsNearTheExactPosterior(t *testing.T) {
	testkit.SkipIfShort(t)
	world := simulate.New(simulate.Population{Users: 60, Accounts: 40, MeanFollows: 15, InterestSD: 0.5, Seed: 1})
	draws := testkit.Jitter(world.Truth, 10, 0.02)
	exact := scoreAll(t, draws, world.Follows, Settings{Method: Quadrature, Workers: 2})
	var squares float64
	for i, got := range scoreAll(t, draws, world.Follows, Settings{Method: RandomWalk, Seed: 1, Workers: 2}) {
		squares += math.Pow(float64((got.Theta-exact[i].Theta)/exact[i].ThetaSD), 2) * float64(got.ESS)
	}
	testkit.Near(t, "rms of standardised errors", math.Sqrt(squares/60), 1, 0.35)
}

func TestAScoreDependsOnlyOnItsOwnFollowsAndTheSeed(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 600, Accounts: 12, MeanFollows: 2, InterestSD: 1, Seed: 2})
	draws, order := testkit.Jitter(world.Truth, 10, 0.1), rand.New(rand.NewPCG(1, 1)).Perm(600)
	for method, users := range map[Method]int{Metropolis: 300, Quadrature: 300, RandomWalk: 10} {
		all := scoreAll(t, draws, world.Follows.SelectUsers(order[:2*users]),
			Settings{Method: method, Seed: 7, Workers: 1})
		some := slices.Clone(order[users : 2*users])
		slices.Reverse(some)
		got := scoreAll(t, draws, world.Follows.SelectUsers(some), Settings{Method: method, Seed: 7, Workers: 5})
		slices.Reverse(got)
		if fmt.Sprint(got) != fmt.Sprint(all[users:]) {
			t.Errorf("%s: scores changed with the other users, their order or the workers", method)
		}
		reseeded := scoreAll(t, draws, world.Follows.SelectUsers(order[:2]),
			Settings{Method: method, Seed: 8, Workers: 1})
		if same := reseeded[0].ThetaLo == all[0].ThetaLo; same != (method == Quadrature) {
			t.Errorf("%s: another seed gave the same score: %t", method, same)
		}
	}
}

func TestEachPatternIsScoredOnce(t *testing.T) {
	one, two := model.Row{Accounts: []uint32{1}}, model.Row{Accounts: []uint32{0, 1}}
	f, draws := followsOf(one, two, model.Row{}, one, two,
		one), []model.Draw{{Gamma: 1, SigmaBeta: 1, SigmaTheta: 1, Alpha: []float64{0, 0}, Phi: []float64{-1, 1}}}
	var all []model.Score
	scorer := scorerOf(distance.Family{}, draws, Settings{Method: Metropolis, Workers: 2})
	distinct, err := scorer.Score(t.Context(), f, 0, 6, func(s []model.Score) error {
		all = append(all, s...)
		return nil
	})
	if err != nil || distinct != 3 || all[0] != all[5] || all[1] != all[4] || all[0] == all[1] {
		t.Errorf("%d patterns, error %v, scores %v", distinct, err, all)
	}
	if all[2].Status != model.NoFittedAccount || !math.IsNaN(float64(all[2].Theta)) {
		t.Errorf("a user with no follows got %+v", all[2])
	}
}

func TestPatternsThatAreForgottenGetNewNumbers(t *testing.T) {
	one, two := model.Row{Accounts: []uint32{1}}, model.Row{Accounts: []uint32{0, 1}}
	seen := patterns{follows: followsOf(one, two, two, one, two)}
	seen.block(0, 2)
	seen.known = model.Index{} // as when it is full
	if b := seen.block(2, 3); !slices.Equal(b.patterns, []uint32{2, 3, 2}) || !slices.Equal(b.newUsers, []int{2, 3}) {
		t.Errorf("got %+v", b)
	}
}

// Chains that disagree on the sign put a heavy user's mass in two far-apart spikes.
func TestMirroredDrawsGiveAMirroredPosterior(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 1, Accounts: 2000, MeanFollows: 400, InterestSD: 0.5, Seed: 5})
	mirror := world.Truth
	mirror.Phi = nil
	for _, phi := range world.Truth.Phi {
		mirror.Phi = append(mirror.Phi, -phi)
	}
	one := scoreAll(t, []model.Draw{world.Truth}, world.Follows, Settings{Method: Quadrature, Workers: 1})[0]
	both := scoreAll(t, []model.Draw{world.Truth, mirror}, world.Follows, Settings{Method: Quadrature, Workers: 1})[0]
	testkit.Near(t, "theta", float64(one.Theta), world.Theta[0], 4*float64(one.ThetaSD))
	testkit.Near(t, "mirrored theta", float64(both.Theta), 0, 1e-4)
	testkit.Near(t, "mirrored sd", float64(both.ThetaSD), math.Hypot(float64(one.Theta), float64(one.ThetaSD)), 1e-4)
}

func TestScoreStopsAtTheFirstError(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 2000, Accounts: 20, MeanFollows: 4, InterestSD: 1})
	scorer := scorerOf(world.Family, []model.Draw{world.Truth}, Settings{Method: Quadrature, Workers: 2})
	full, calls := errors.New("disk full"), 0
	fail := func([]model.Score) error { calls++; return full }
	if _, err := scorer.Score(t.Context(), world.Follows, 0, 2000, fail); !errors.Is(err, full) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := scorer.Score(ctx, world.Follows, 0, 2000, fail); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNoBlockIsHandedOnAfterAWorkerPanics(t *testing.T) {
	const broken = 1000
	world := simulate.New(simulate.Population{Users: 2000, Accounts: 20, MeanFollows: 4, InterestSD: 1})
	scorer := scorerOf(world.Family, []model.Draw{world.Truth}, Settings{Method: Quadrature, Workers: 2})
	want := scoreWith(t, scorer, world.Follows)
	world.Follows.Of(broken)[0] = 99 // no account of the fit
	var got []model.Score
	_, err := scorer.Score(t.Context(), world.Follows, 0, 2000, func(scores []model.Score) error {
		got = append(got, scores...)
		return nil
	})
	if err == nil || len(got) > broken || fmt.Sprint(got) != fmt.Sprint(want[:len(got)]) {
		t.Errorf("got %d scores, and the error %v", len(got), err)
	}
}
