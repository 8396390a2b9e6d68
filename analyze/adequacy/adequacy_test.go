package adequacy

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// check simulates follows in which a second dimension has some share of the first's γ,
// and checks them against the first alone. It returns the accounts' second positions.
func check(t *testing.T, share float64) (*Checks, []float64) {
	t.Helper()
	world := simulate.New(simulate.Population{Accounts: 80, MeanFollows: 20, InterestSD: 0.7, Seed: 3})
	rng, f, d := rand.New(rand.NewPCG(3, 3)), world.Follows, world.Truth
	fit, second := &model.Fit{Draws: []model.Draw{d}}, make([]float64, len(d.Phi))
	for j, name := range f.Accounts {
		fit.Accounts, second[j] = append(fit.Accounts, model.Account{Name: name}), float64(j/2%2*2-1)
	}
	for range 3000 {
		theta, beta, other := rng.NormFloat64(), d.MuBeta+d.SigmaBeta*rng.NormFloat64(), rng.NormFloat64()
		for j := range second {
			gap := other - second[j]
			if rng.Float64() < model.Logistic(d.Predictor(j, model.Position{X: theta}, beta)-share*d.Gamma*gap*gap) {
				f.Edges = append(f.Edges, uint32(j))
			}
		}
		f.Users.AppendString("u")
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
	}
	c, err := Check(t.Context(), fit, f)
	testkit.Must(t, err)
	return c, second
}

func TestTheModelsOwnFollowsPass(t *testing.T) {
	c, _ := check(t, 0)
	testkit.Near(t, "the second dimension", c.SecondDimension, 0, 0.03)
	for _, a := range c.Accounts {
		for third, predicted := range a.Predicted {
			testkit.Near(t, a.Name+"'s followers", a.Observed[third], predicted, 4*math.Sqrt(predicted+1))
		}
	}
}

func TestASecondDimensionIsFound(t *testing.T) {
	weak, _ := check(t, 0.1)
	strong, second := check(t, 0.7)
	if weak.SecondDimension >= model.StrongSecondDimension || strong.SecondDimension < model.StrongSecondDimension {
		t.Errorf("a weak second dimension gives %.2f, and a strong one %.2f", weak.SecondDimension,
			strong.SecondDimension)
	}
	var loadings []float64
	for _, a := range strong.Accounts {
		loadings = append(loadings, a.Loading)
	}
	testkit.Near(t, "the loadings' correlation with it", math.Abs(stat.Correlation(loadings, second, nil)), 1, 0.1)
}

func TestPlaceUserFindsTheMode(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 25, Accounts: 30, MeanFollows: 8, InterestSD: 1, Seed: 4})
	for user := range 25 {
		best, mode := math.Inf(-1), 0.0
		for theta := -3.0; theta < 3; theta += 0.04 {
			for beta := world.Truth.MuBeta - 3; beta < world.Truth.MuBeta+3; beta += 0.05 {
				density := world.Family.LogJoint(&world.Truth, world.Follows.Row(user), model.Position{X: theta}, beta)
				if density > best {
					best, mode = density, theta
				}
			}
		}
		testkit.Near(t, "θ", placeUser(&world.Truth, world.Follows.Of(user), make([]float64, 30)), mode, 0.05)
	}
}
