package stageone

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
	"github.com/perch/perch/stan"
)

func TestEveryChainEndsOnTheAnchorsOrientation(t *testing.T) {
	chain := func(sign float64) *stan.Table {
		return &stan.Table{
			Names: []string{
				"gamma", "phi.1", "phi.2", "phi.3", "mu_phi",
			}, Rows: [][]float64{{0.9, sign, -sign, 0, 0.1 * sign}},
		}
	}
	for _, c := range []struct {
		anchors model.Anchors
		want    float64
	}{
		{model.Anchors{model.Right, model.Left, model.Unknown}, 1},
		{model.Anchors{model.Left, model.Unknown, model.Right}, -1},
		{model.Anchors{model.Unknown, model.Right, model.Unknown}, -1},
		{model.Anchors{model.Unknown, model.Unknown, model.Unknown}, -1},
	} {
		for _, first := range []float64{1, -1} {
			for _, got := range (tables{chain(first), chain(-1), chain(1)}).orient(c.anchors) {
				if !slices.Equal(got.Rows[0], chain(c.want).Rows[0]) {
					t.Errorf("anchors %v: got %v", c.anchors, got.Rows[0])
				}
			}
		}
	}
}

func partyAnchors(world *simulate.World) (anchors model.Anchors) {
	for _, party := range world.Parties {
		anchors = append(anchors, map[string]model.Side{"D": model.Left, "R": model.Right}[party])
	}
	return anchors
}

func TestTheStartIsNearTheTruth(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 3000, Accounts: 40, MeanFollows: 10, InterestSD: 0.5, Seed: 1})
	start := newStart(world.Follows, partyAnchors(world), 1)
	testkit.Near(t, "r(phi)", stat.Correlation(start.Phi, world.Truth.Phi, nil), 1, 0.02)
}

// Where something else, such as language, divides the network more than politics
// does, the start follows the anchors.
func TestTheStartIgnoresAStrongerAxis(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 4000, Accounts: 40, MeanFollows: 20, InterestSD: 0.3, Seed: 1})
	rng, f := rand.New(rand.NewPCG(1, 1)), &model.Follows{Accounts: world.Follows.Accounts, Starts: []uint32{0}}
	for user := range world.Follows.Users.Len() {
		row := slices.DeleteFunc(slices.Clone(world.Follows.Of(user)), func(j uint32) bool {
			return int(j)/2%2 != user%2 && rng.Float64() > 0.02
		})
		if len(row) > 0 {
			f.Users.AppendString("")
			f.Edges = append(f.Edges, row...)
			f.Starts = append(f.Starts, uint32(len(f.Edges)))
		}
	}
	blind := stat.Correlation(newStart(f, make(model.Anchors, 40), 1).Phi, world.Truth.Phi, nil)
	if guided := stat.Correlation(newStart(f, partyAnchors(world), 1).Phi, world.Truth.Phi, nil); guided < 0.9 ||
		math.Abs(blind) > 0.6 {
		t.Errorf("r is %.2f with anchors and %.2f without", guided, blind)
	}
}

func TestAnIndefiniteHessianStillGivesAMetric(t *testing.T) {
	for concave, corner := range map[bool]float64{true: -16, false: 16} {
		covariance, got, err := invertCurvature([][]float64{{-4, 0}, {0, corner}})
		testkit.Must(t, err)
		if got != concave {
			t.Errorf("concave is %t", got)
		}
		testkit.Near(t, "first variance", covariance[0][0], 0.25, 1e-12)
		testkit.Near(t, "second variance", covariance[1][1], 0.0625, 1e-12)
	}
}

func TestOnlyHealthyChainsAreExtended(t *testing.T) {
	limits := model.Limits{MaxRhat: 1.03, MinESS: 400, MaxDivergent: 0.01}
	for name, c := range map[string]struct {
		rhat, ess, gridError float64
		divergences, more    int
		converged            bool
	}{
		"good":        {rhat: 1.01, ess: 500, divergences: 9, converged: true},
		"slow":        {rhat: 1.01, ess: 260, more: 500},
		"very slow":   {rhat: 1.2, ess: 5},
		"apart":       {rhat: 1.8, ess: 300},
		"stuck":       {rhat: math.NaN(), ess: math.NaN()},
		"divergent":   {rhat: 1.01, ess: 500, divergences: 10},
		"coarse grid": {rhat: 1.01, ess: 500, gridError: 0.5},
	} {
		v := &verdict{Convergence: model.Convergence{
			Chains: 2, Draws: 500, MinBulkESS: 1e9, Divergences: c.divergences, GridError: c.gridError,
		}}
		v.watch("gamma", diagnostics.Mixing{Rhat: c.rhat, ESS: c.ess, TailESS: c.ess})
		v.judge(limits)
		if v.Converged != c.converged || !v.Converged && (v.moreDraws(limits, 2) != c.more || v.Advice == "") {
			t.Errorf("%s: got %+v, and %d more draws", name, v.Convergence, v.moreDraws(limits, 2))
		}
	}
}

func TestAFailureOfCmdStanIsPutInTheDatasTerms(t *testing.T) {
	sample := &model.Follows{Accounts: []string{"ada", "ben"}, Starts: []uint32{0, 2, 3}, Edges: []uint32{0, 1, 0}}
	for want, reached := range map[string]model.Draw{
		"show no axis":                  {Gamma: 0.001, Phi: []float64{-40, 1}},
		"share almost no follower":      {Gamma: 50, Phi: []float64{-1, 1}},
		"ada ran off the scale":         {Gamma: 1, Phi: []float64{-12, 1}},
		"ben with 1 sampled followers.": {Gamma: 1, Phi: []float64{-1, 1}},
	} {
		f := &fitter{Job: Job{Sample: sample}, reached: reached}
		err := f.explain(fmt.Errorf("chain 1: %w", &stan.Failure{Cause: stan.ErrNotFinite, Log: "mode.log"}))
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
