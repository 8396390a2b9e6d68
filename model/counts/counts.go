// Package counts is the family for retweets and shared links: how often a user picks
// an account is negative binomial, with the predictor as its log mean and the
// dispersion ω, so that its variance is mean + mean²/ω.
//
// In the terms of package reach, with log ω taken from every α, the mean of a count is
// ω u_j eˢ. A user with the counts y_j, which sum to k, then has the log likelihood
//
//	θ Σ y_j b_j + k (s − log U(θ)) − ω A(θ, s) − Σ y_j log(1 + u_j(θ) eˢ)
//
// up to a constant. The last sum is the user's own, but runs only over their counts
// above zero.
package counts

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/model"
)

// Family implements model.Family.
type Family struct{}

// Name implements model.Family.
func (Family) Name() string { return "counts" }

// Statement implements model.Family.
func (Family) Statement() string { return "counts ~ neg_binomial_2_log(eta, dispersion)" }

// Dimensions implements model.Family.
func (Family) Dimensions() int { return 1 }

// Counted implements model.Family.
func (Family) Counted() bool { return true }

// Scalars implements model.Family.
func (Family) Scalars() []model.Scalar {
	dispersion := func(d *model.Draw) *float64 { return &d.Dispersion }
	return []model.Scalar{{Name: "dispersion", Of: dispersion, Least: 1e-6, Most: 1e9}}
}

// LogJoint sums, with x the log of mean / ω, the terms
//
//	log Γ(y + ω) − log Γ(ω) − log y! + y x − (y + ω) log(1 + eˣ)
func (Family) LogJoint(d *model.Draw, row model.Row, theta model.Position, beta float64) float64 {
	sum, shifted := 0.0, beta-math.Log(d.Dispersion)
	for i, j := range row.Accounts {
		y, x := float64(row.Count(i)), d.Predictor(int(j), theta, shifted)
		sum += logCoefficient(y, d.Dispersion) + y*(x-model.Softplus(x))
	}
	for j := range d.Phi {
		sum -= d.Dispersion * model.Softplus(d.Predictor(j, theta, shifted))
	}
	return d.LogPrior(theta, beta) + sum
}

// logCoefficient returns log Γ(y + ω) − log Γ(ω) − log y!.
func logCoefficient(y, dispersion float64) float64 {
	return logGamma(y+dispersion) - logGamma(dispersion) - logGamma(y+1)
}

func logGamma(x float64) float64 {
	log, _ := math.Lgamma(x)
	return log
}

// ChanceOfAny returns 1 − (1 + mean/ω)^−ω.
func (Family) ChanceOfAny(d *model.Draw, predictor float64) float64 {
	return -math.Expm1(-d.Dispersion * model.Softplus(predictor-math.Log(d.Dispersion)))
}

// Simulate draws each count as a Poisson whose mean is a gamma variate.
func (Family) Simulate(f *model.Follows, d *model.Draw, theta model.Position, beta float64, rng *rand.Rand) {
	for j := range d.Alpha {
		noise := distuv.Gamma{Alpha: d.Dispersion, Beta: d.Dispersion, Src: rng}.Rand()
		count := distuv.Poisson{Lambda: noise * math.Exp(d.Predictor(j, theta, beta)), Src: rng}.Rand()
		if count > 0 {
			f.Edges = append(f.Edges, uint32(j))
			f.Counts = append(f.Counts, uint32(count))
		}
	}
}
