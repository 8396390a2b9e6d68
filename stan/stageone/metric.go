package stageone

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
)

// invertCurvature returns (−hessian)⁻¹. Where that is not positive definite, each
// eigenvalue gives way to its size, which is still that direction's scale.
func invertCurvature(hessian [][]float64) (covariance [][]float64, concave bool, err error) {
	n := len(hessian)
	m := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			m.SetSym(i, j, -(hessian[i][j]+hessian[j][i])/2)
		}
	}
	var cholesky mat.Cholesky
	concave = cholesky.Factorize(m) && cholesky.InverseTo(m) == nil
	if !concave {
		var eigen mat.EigenSym
		if !eigen.Factorize(m, true) {
			return nil, false, errors.New("the posterior's curvature has no eigenvalues; try another seed")
		}
		const flattest = 0.1 // no direction is given an sd above 3
		scale := eigen.Values(nil)
		var vectors mat.Dense
		eigen.VectorsTo(&vectors)
		vectors.Apply(func(_, j int, v float64) float64 {
			return v / math.Sqrt(max(math.Abs(scale[j]), flattest))
		}, &vectors)
		m.SymOuterK(1, &vectors)
	}
	covariance = make([][]float64, n)
	for i := range covariance {
		covariance[i] = mat.Row(nil, i, m)
	}
	return covariance, concave, nil
}
