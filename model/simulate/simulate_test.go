package simulate

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

func TestStandardisingAWorldChangesNoLogOdds(t *testing.T) {
	w := New(Population{Users: 500, Accounts: 4, MeanFollows: 1, InterestSD: 1, Polarisation: 0.9})
	before := w.Truth.Predictor(3, model.Position{X: w.Theta[7]}, w.Beta[7])
	w.Standardise()
	mean, sd := stat.PopMeanStdDev(w.Theta, nil)
	change := w.Truth.Predictor(3, model.Position{X: w.Theta[7]}, w.Beta[7]) - before
	if math.Abs(mean)+math.Abs(sd-1)+math.Abs(change) > 1e-10 {
		t.Errorf("the users have mean %g and sd %g, and the log odds changed by %g", mean, sd, change)
	}
}

func TestEveryShapeOfInterestHasItsMoments(t *testing.T) {
	for shape, skewness := range map[InterestShape]float64{NormalInterest: 0, SkewedInterest: 1, PowerLawInterest: 2} {
		rng, draws := rand.New(rand.NewPCG(1, 1)), make([]float64, 200_000)
		for i := range draws {
			draws[i] = shape.draw(rng)
		}
		mean, sd := stat.MeanStdDev(draws, nil)
		if got := stat.Skew(draws, nil); math.Abs(mean) > 0.01 || math.Abs(sd-1) > 0.01 ||
			math.Abs(got-skewness) > 0.08 {
			t.Errorf("%s has mean %g, sd %g and skewness %g", shape, mean, sd, got)
		}
	}
}
