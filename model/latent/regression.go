package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Regression is θ regressed on a design.
type Regression struct {
	// Coefficients has an estimate for each column.
	Coefficients []Estimate
	// ResidualSD is that of θ about the fitted values, and RSquared the share of θ's variance that
	// they explain.
	ResidualSD, RSquared float64

	*leastSquares
	likelihoods *Likelihoods
	strata      []stratum
	// coefficients are those of θ's prior, at their posterior mode, where they have this precision.
	coefficients []float64
	precision    mat.Cholesky
	// moves has a column for each of the fit's draws: how far the mode moves under it.
	moves mat.Dense
}

// Regress regresses θ on a design. It returns a CollinearError or a LeverageError if the design
// does not allow that.
func (l *Likelihoods) Regress(ctx context.Context, d Design) (*Regression, error) {
	r, err := l.fitPrior(ctx, d)
	if err != nil {
		return nil, err
	}
	estimates, err := r.project(ctx, thetas)
	if err != nil {
		return nil, err
	}
	means, err := r.regressMeans(ctx, thetas)
	if err != nil {
		return nil, err
	}
	for _, estimate := range estimates[0] {
		r.Coefficients = append(r.Coefficients, l.inUnits(estimate))
	}
	r.ResidualSD = math.Sqrt(means.unexplained) / l.unit.Value
	r.RSquared = means.explained / (means.explained + means.unexplained)
	return r, nil
}

func (l *Likelihoods) fitPrior(ctx context.Context, d Design) (*Regression, error) {
	ls, err := newLeastSquares(d)
	if err != nil {
		return nil, err
	}
	r := &Regression{leastSquares: ls, likelihoods: l, strata: l.stratify(d)}
	if l.counted { // every stratum has a cost for every draw
		subsample(r.strata, ls)
	}
	return r, r.findMode(ctx)
}

// believe sets b to a stratum's belief under the reference, and returns the log marginal likelihood.
func (r *Regression) believe(b *belief, s *stratum, coefficients []float64) float64 {
	b.setUser(r.x.RawRowView(s.row), s.total)
	return b.update(coefficients, s.ofReference(), s.slopeSum)
}
