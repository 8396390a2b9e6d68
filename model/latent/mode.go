package latent

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrNoMode says that the prior of θ could not be fitted.
var ErrNoMode = errors.New("the users' follows do not settle how their positions are distributed")

// expansion is the log posterior of the coefficients, to second order at one point.
type expansion struct {
	at       []float64
	value    float64
	gradient *mat.VecDense
	// information is minus the Hessian.
	information *mat.SymDense
}

// expand returns the log posterior at some coefficients, whose prior has the given precision.
func (r *Regression) expand(ctx context.Context, at []float64, precision *mat.SymDense) (expansion, error) {
	n := len(at)
	// The sum holds the value, the gradient, and the upper triangle of the information.
	sum, err := sumOver(ctx, r.strata, 1+n+n*n, func(sum []float64, s *stratum, b *belief) {
		sum[0] += s.size() * r.believe(b, s, at)
		gradient, information := b.derivatives()
		for i, t := range b.terms {
			floats.AddScaled(sum[1+t.first:][:shapes], s.size()*t.value, gradient[:])
			for _, u := range b.terms[i:] {
				block, weight := sum[1+n+t.first*n+u.first:], s.size()*t.value*u.value
				for m := range information {
					floats.AddScaled(block[m*n:][:shapes], weight, information[m][:])
				}
			}
		}
	})
	e := expansion{at, sum[0], mat.NewVecDense(n, sum[1:1+n]), mat.NewSymDense(n, sum[1+n:])}
	var pull mat.VecDense
	pull.MulVec(precision, mat.NewVecDense(n, at))
	e.value -= floats.Dot(at, pull.RawVector().Data) / 2
	e.gradient.SubVec(e.gradient, &pull)
	e.information.AddSym(e.information, precision)
	return e, err
}

// findMode sets the coefficients and their precision, by Levenberg and Marquardt's method. It
// damps with the prior's precision, so the path does not depend on how the columns are coded.
func (r *Regression) findMode(ctx context.Context) error {
	const (
		mostSteps = 300
		// settled is the squared length, in posterior sds, of a last Newton step.
		settled = 1e-3
	)
	precision := r.coefficientPrecision()
	here, err := r.expand(ctx, make([]float64, precision.SymmetricDim()), precision)
	damping := 1.0
	for steps := 0; err == nil && steps < mostSteps; steps++ {
		if move, ok := here.solve(&r.precision, here.information); ok && mat.Dot(move, here.gradient) < settled {
			r.coefficients = here.moved(move)
			return nil
		}
		var damped mat.SymDense
		damped.ScaleSym(damping, precision)
		damped.AddSym(&damped, here.information)
		there := here
		if move, ok := here.solve(&mat.Cholesky{}, &damped); ok {
			there, err = r.expand(ctx, here.moved(move), precision)
		}
		if there.value > here.value {
			here = there
			damping /= 4
		} else {
			damping = max(4*damping, 0.25)
		}
	}
	if err != nil {
		return err
	}
	return ErrNoMode
}

// solve returns the move to the top of the quadratic that has e's gradient and the given
// curvature, which it factorises into dst. ok is false if there is no top.
func (e expansion) solve(dst *mat.Cholesky, curvature *mat.SymDense) (move *mat.VecDense, ok bool) {
	move = &mat.VecDense{}
	return move, dst.Factorize(curvature) && dst.SolveVecTo(move, e.gradient) == nil
}

func (e expansion) moved(move *mat.VecDense) []float64 {
	return floats.AddTo(make([]float64, len(e.at)), e.at, move.RawVector().Data)
}
