package latent

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

// imputation is what one column of plausible values rests on, for everybody.
type imputation struct {
	draw         int
	coefficients []float64
}

// PlausibleValues hands write so many draws of θ for each user, in their order, given their follows
// and their covariates. write must not keep the slice.
func (r *Regression) PlausibleValues(
	ctx context.Context, columns int, seed uint64, write func(user int, theta []float64) error,
) error {
	rng, l := rand.New(rand.NewPCG(seed, 0)), r.likelihoods
	imputations, err := r.imputations(columns, rng)
	if err != nil {
		return err
	}
	b, theta, slopeShifts := newBelief(), make([]float64, columns), make([]float64, len(l.draws))
	for user, s := range r.strataByUser() {
		if s == nil {
			continue
		}
		b.setUser(r.x.RawRowView(s.row), s.total)
		l.meanSlopeShifts(slopeShifts, int32(user))
		for c, m := range imputations {
			shared := *s.ofReference()
			shared.addScaled(1, s.changeTo(m.draw))
			b.update(m.coefficients, &shared, s.slopeSum+slopeShifts[m.draw])
			theta[c] = b.posterior.quantile(rng.Float64())
		}
		if err := write(user, theta); err != nil {
			return err
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
	}
	return nil
}

// imputations gives each column one of the fit's draws, and coefficients from the normal
// approximation to their posterior under that draw.
func (r *Regression) imputations(columns int, rng *rand.Rand) ([]imputation, error) {
	var covariance mat.SymDense
	var root mat.Cholesky
	if r.precision.InverseTo(&covariance) != nil || !root.Factorize(&covariance) {
		return nil, ErrNoMode
	}
	imputations, draws := make([]imputation, columns), len(r.likelihoods.draws)
	for c := range imputations {
		draw := c * draws / min(columns, draws) % draws
		mode := mat.Col(nil, draw, &r.moves)
		floats.Add(mode, r.coefficients)
		imputations[c] = imputation{draw, distmv.NormalRand(nil, mode, &root, rng)}
	}
	return imputations, nil
}

// strataByUser returns each user's stratum, or nil if they are not in the design.
func (r *Regression) strataByUser() []*stratum {
	byUser := make([]*stratum, r.likelihoods.follows.Len())
	for i, s := range r.strata {
		for _, user := range s.users {
			byUser[user] = &r.strata[i]
		}
	}
	return byUser
}
