package families

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
)

func TestSimulatedFollowsHaveTheModelsProbabilities(t *testing.T) {
	d := model.Draw{Gamma: 0.9, Alpha: []float64{3, 1, 0.5, -1, -4}, Phi: []float64{1, -1, 0, 2, 0.3}}
	const trials, theta, beta = 200_000, 0.4, -0.5
	rng, hits := rand.New(rand.NewPCG(1, 1)), make([]float64, len(d.Phi))
	for range trials {
		var f model.Follows
		distance.Family{}.Simulate(&f, &d, model.Position{X: theta}, beta, rng)
		for _, j := range f.Edges {
			hits[j]++
		}
	}
	for j, n := range hits {
		p := 1 / (1 + math.Exp(-(d.Alpha[j] + beta - d.Gamma*(theta-d.Phi[j])*(theta-d.Phi[j]))))
		if z := (n - trials*p) / math.Sqrt(trials*p*(1-p)); math.Abs(z) > 4 {
			t.Errorf("account %d: %g follows, %.1f standard errors from the expected %.0f", j, n, z, trials*p)
		}
	}
}

// A density of follows must sum to the prior over all that could have been seen,
// and a count must have the stated mean and variance.
func TestLogJointIsAProbability(t *testing.T) {
	d := &model.Draw{
		Gamma: 0.7, MuBeta: -1, SigmaBeta: 2, MuTheta: 0.1, SigmaTheta: 1.2, Dispersion: 1.5, Alpha: []float64{1},
		Phi: []float64{-0.5},
	}
	const theta, beta = 0.3, 0.8
	prior := distuv.Normal{Mu: 0.1, Sigma: 1.2}.Prob(theta) * distuv.Normal{Mu: -1, Sigma: 2}.Prob(beta)
	odds := math.Exp(1 + beta - 0.7*0.8*0.8)
	probability := func(f model.Family, count uint32) float64 {
		var row model.Row
		if count > 0 {
			row = model.Row{Accounts: []uint32{0}, Counts: []uint32{count}}
		}
		return math.Exp(f.LogJoint(d, row, model.Position{X: theta}, beta)) / prior
	}
	var total, mean, meanSquare float64
	for count := range uint32(300) {
		p, y := probability(counts.Family{}, count), float64(count)
		total, mean, meanSquare = total+p, mean+p*y, meanSquare+p*y*y
	}
	for name, pair := range map[string][2]float64{
		"P(follow)": {
			probability(distance.Family{}, 1), odds / (1 + odds),
		}, "P(no follow)": {probability(distance.Family{}, 0), 1 / (1 + odds)},
		"total": {total, 1}, "mean": {mean, odds}, "variance": {meanSquare - mean*mean, odds + odds*odds/1.5},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-10 {
			t.Errorf("%s = %g, want %g", name, pair[0], pair[1])
		}
	}
}
