package population

import (
	"context"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	// settled is the squared length, in posterior sds, of a last Newton step.
	settled = 0.04
	// A healthy climb takes about ten steps, and seldom halves one.
	mostSteps, mostHalvings = 60, 12
)

// longestStep bounds a move in each number, since integrals are slow far from the data.
var longestStep = parameters{
	positionMean: 0.5, logPositionSD: 0.3, interestMean: 3, tilt: 1, logBend: 0.5, logInterestSD: 0.5,
	positionMean2: 0.5, tilt2: 1, stretch: 0.2, shear: 0.2,
}

// findMode climbs by Newton's method in the first so many numbers, and returns the mode and the precision there.
func findMode(
	ctx context.Context, logDensity func(parameters) expansion, x parameters, free int,
) (mode parameters, precision *mat.SymDense, err error) {
	here := logDensity(x)
	for range mostSteps {
		step, concave := here.newtonStep(free)
		if concave && floats.Dot(step[:], here.gradient[:]) < settled {
			return x.moved(1, step), here.precision(free, 0), nil
		}
		length := 1.0
		for i := range step {
			length = min(length, longestStep[i]/math.Abs(step[i]))
		}
		for halvings := 0; ; halvings++ {
			if err := context.Cause(ctx); err != nil {
				return x, nil, err
			}
			if halvings > mostHalvings || math.IsNaN(length) {
				return x, nil, ErrNoMode
			}
			there := logDensity(x.moved(length, step))
			if there.value > here.value {
				x, here = x.moved(length, step), there
				break
			}
			length /= 2
		}
	}
	return x, nil, ErrNoMode
}

func (x parameters) moved(length float64, step parameters) parameters {
	floats.AddScaled(x[:], length, step[:])
	return x
}

// precision returns damping · I less the Hessian, for the first n numbers.
func (e expansion) precision(n int, damping float64) *mat.SymDense {
	floats.Scale(-1, e.hessian[:])
	for i := range dimension {
		e.hessian[i*dimension+i] += damping
	}
	return e.leading(n)
}

// leading returns the Hessian itself, for the first n numbers.
func (e *expansion) leading(n int) *mat.SymDense {
	block := &mat.SymDense{}
	block.SetRawSymmetric(blas64.Symmetric{N: n, Stride: dimension, Data: e.hessian[:], Uplo: blas.Upper})
	return block
}

// newtonStep returns the move to the top of the expansion. If it has no top, it is
// damped until it has one. The step is NaN if the Hessian is not finite.
func (e expansion) newtonStep(n int) (step parameters, concave bool) {
	var cholesky mat.Cholesky
	for damping := 0.0; !math.IsInf(damping, 1); damping = max(4*damping, 1) {
		if !cholesky.Factorize(e.precision(n, damping)) {
			continue
		}
		if cholesky.SolveVecTo(mat.NewVecDense(n, step[:n]), mat.NewVecDense(n, e.gradient[:n])) == nil {
			return step, damping == 0
		}
	}
	return parameters{math.NaN()}, false
}
