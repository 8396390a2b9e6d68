package latent

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
)

// imputation is what one column of plausible values rests on, for everybody.
type imputation struct {
	draw int
	// departure is that of the prior's coefficients from their mode.
	departure []float64
	unit      float64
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
	b, theta, slopeShifts := &belief{}, make([]float64, columns), make([]float64, len(l.draws))
	for user, s := range r.strataByUser() {
		if s == nil {
			continue
		}
		r.believe(b, s, r.coefficients)
		var atMode curve
		for i, p := range b.posterior {
			atMode[i] = math.Log(p)
		}
		l.meanSlopeShifts(slopeShifts, int32(user))
		for c, m := range imputations {
			posterior := b.tilt(m.departure)
			posterior.addScaled(1, &atMode)
			posterior.addScaled(1, s.changeTo(m.draw))
			posterior.addScaled(slopeShifts[m.draw], thetas)
			posterior.normalise()
			theta[c] = posterior.quantile(rng.Float64()) / m.unit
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

// tilt returns the change in the log prior for a departure of the coefficients, to first order.
//
// The bumps can undo a change of μ or σ, so the coefficients' posterior lies along a curved ridge,
// which draws from its normal approximation would leave. To first order the ridge is straight. But
// the tails could then rise without end, so half of their fall is kept whatever the departure.
func (b *belief) tilt(departure []float64) (change curve) {
	const mostRise = 2
	for m, by := range b.shapesOf(departure) {
		change.addScaled(by, &b.scores[m])
	}
	mean := change.dot(&b.prior)
	for i, zSquared := range b.scores[logScale] {
		change[i] = min(change[i]-mean, mostRise+zSquared/4)
	}
	return change
}

// imputations gives each column one of the fit's draws, and coefficients from the normal
// approximation to their posterior under that draw.
func (r *Regression) imputations(columns int, rng *rand.Rand) ([]imputation, error) {
	var (
		covariance mat.SymDense
		root       mat.Cholesky
	)
	if r.precision.InverseTo(&covariance) != nil || !root.Factorize(&covariance) {
		return nil, ErrNoMode
	}
	imputations, draws, unit := make([]imputation, columns), len(r.likelihoods.draws), r.likelihoods.unit
	for c := range imputations {
		draw := c * draws / min(columns, draws) % draws
		departure := distmv.NormalRand(nil, mat.Col(nil, draw, &r.moves), &root, rng)
		// On the log scale the unit stays positive under any draw.
		logRatio := (unit.shifts[draw] + math.Sqrt(unit.variance)*rng.NormFloat64()) / unit.Value
		imputations[c] = imputation{draw, departure, unit.Value * math.Exp(logRatio)}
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
