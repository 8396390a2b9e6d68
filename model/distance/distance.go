// Package distance is the published family: a follow is a Bernoulli trial whose log
// odds fall with the squared distance between user and account.
//
// In the terms of package reach, someone who follows the k accounts F has the log
// likelihood
//
//	Σ_F a_j + θ Σ_F b_j + k (s − log U(θ)) − A(θ, s)
//
// and, with β integrated out, the density exp(Σ_F a_j + θ Σ_F b_j) G_k(θ). G is the
// same for everybody, so a user costs the same however many accounts there are.
package distance

import (
	"math/rand/v2"

	"github.com/perch/perch/model"
)

// Family implements model.Family.
type Family struct{}

// Name implements model.Family.
func (Family) Name() string { return "distance" }

// Statement implements model.Family.
func (Family) Statement() string { return "follows ~ bernoulli_logit(eta)" }

// Dimensions implements model.Family.
func (Family) Dimensions() int { return 1 }

// Counted implements model.Family.
func (Family) Counted() bool { return false }

// Scalars implements model.Family.
func (Family) Scalars() []model.Scalar { return nil }

// LogJoint sums the log odds of what is followed, less log(1 + odds) of every account.
func (Family) LogJoint(d *model.Draw, row model.Row, theta model.Position, beta float64) float64 {
	sum := d.LogPrior(theta, beta)
	for _, j := range row.Accounts {
		sum += d.Predictor(int(j), theta, beta)
	}
	for j := range d.Phi {
		sum -= model.Softplus(d.Predictor(j, theta, beta))
	}
	return sum
}

// ChanceOfAny implements model.Family.
func (Family) ChanceOfAny(_ *model.Draw, predictor float64) float64 { return model.Logistic(predictor) }

// Simulate takes time in proportion to the follows that it draws. With α descending,
// logit⁻¹(α_j + β) bounds the probability of every account from j on, so a geometric
// skip finds the next candidate, and thinning corrects for the bound.
func (Family) Simulate(f *model.Follows, d *model.Draw, theta model.Position, beta float64, rng *rand.Rand) {
	for j := 0; j < len(d.Alpha); j++ {
		top := d.Alpha[j] + beta
		skip := rng.ExpFloat64() / model.Softplus(top) // Softplus is −log(1 − bound)
		if skip >= float64(len(d.Alpha)-j) {
			break
		}
		j += int(skip)
		if rng.Float64()*model.Logistic(top) < model.Logistic(d.Predictor(j, theta, beta)) {
			f.Edges = append(f.Edges, uint32(j))
		}
	}
}

// Tabulate implements model.Family.
func (Family) Tabulate(draws []model.Draw) func() model.Density {
	t := newTables(draws)
	return func() model.Density { return t.newDensity() }
}
