package reach

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/perch/perch/model"
)

func TestTheCostOfVeryManyAccountsIsTheirSum(t *testing.T) {
	rng, draws := rand.New(rand.NewPCG(1, 1)), make([]model.Draw, 3)
	for d := range draws {
		draws[d] = model.Draw{Gamma: 0.8, SigmaBeta: 1, SigmaTheta: 1}
		for range 2 * manyAccounts {
			draws[d].Alpha = append(draws[d].Alpha, 1.5*rng.NormFloat64())
			draws[d].Phi = append(draws[d].Phi, rng.NormFloat64())
		}
	}
	r := newReader(newTable(draws))
	for _, theta := range []float64{-3, 0, 1.5} {
		c := r.Column(model.Position{X: theta})
		if len(c.tail.others) > manyAccounts {
			t.Errorf("at %g the tail leaves %d accounts", theta, len(c.tail.others))
		}
		for _, reach := range []float64{-4, 0, 3, 5.25, 9} {
			for d, got := range r.Cost(c, reach) {
				want := 0.0
				for j := range draws[d].Phi {
					want += model.Softplus(draws[d].Intercept(j) + theta*draws[d].Slope(j).X - c.logTotal[d] + reach)
				}
				if math.Abs(got/want-1) > 2e-6 {
					t.Errorf("A(%g, %g) = %g, want %g", theta, reach, got, want)
				}
			}
		}
	}
}
