package latent

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// ofMeans is the regression on x of the users' posterior means of some f(θ).
type ofMeans struct {
	coefficients mat.VecDense
	// covariance is that of Σ x f, with the prior and the accounts known.
	covariance *mat.SymDense
	// explained and unexplained are the two parts of the variance of f.
	explained, unexplained float64
}

// regressMeans regresses the users' posterior means of f(θ) on x.
//
// Were θ known, the covariance would be the sandwich's Σ x xᵀ e², for the residuals e. The
// posterior mean of e² is the squared residual of the mean plus the variance, and doubt about each
// θ adds that variance again. Residuals are enlarged for their leverage, as in HC3.
func (r *Regression) regressMeans(ctx context.Context, f *curve) (*ofMeans, error) {
	means, variances := make([]float64, len(r.strata)), make([]float64, len(r.strata))
	sums, err := sumOver(ctx, r.strata, r.columns(), func(sum []float64, s *stratum, b *belief) {
		r.believe(b, s, r.coefficients)
		var centred curve
		means[s.number] = centred.centre(f, &b.posterior)
		variances[s.number] = max(centred.dot(f), 0)
		floats.AddScaled(sum, s.size()*means[s.number], r.x.RawRowView(s.row))
	})
	if err != nil {
		return nil, err
	}
	out := &ofMeans{}
	out.coefficients.MulVec(&r.inverse, mat.NewVecDense(len(sums), sums))
	var fitted mat.VecDense
	fitted.MulVec(r.x, &out.coefficients)
	squares, users := make([]float64, len(r.users)), floats.Sum(r.users)
	for i, s := range r.strata {
		residual := means[i] - fitted.AtVec(s.row)
		enlarged := residual / (1 - r.leverage[s.row])
		squares[s.row] += s.size() * (enlarged*enlarged + 2*variances[i])
		out.unexplained += s.size() * (residual*residual + variances[i]) / users
	}
	out.covariance = r.sumOfSquares(squares)
	out.explained = stat.PopVariance(fitted.RawVector().Data, r.users)
	return out, nil
}
