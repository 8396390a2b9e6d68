// Package vec holds the element-wise kernels that stage two spends its time in
// and gonum lacks. Each has a portable form here, and on amd64 an AVX2 form that
// does the leading multiple of four elements.
//
// Every slice must be at least as long as dst.
package vec

import "math"

// ExpLimit bounds the arguments of ExpDiff, so that its results stay normal.
const ExpLimit = 700

// ExpDiff sets dst[i] = exp(x[i] − y[i]), with the argument clamped to
// ±ExpLimit and a relative error under 1e-11.
func ExpDiff(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := expDiffHead(dst, x, y); i < len(dst); i++ {
		dst[i] = math.Exp(min(max(x[i]-y[i], -ExpLimit), ExpLimit))
	}
}

// AddProduct sets dst[i] += x[i] · y[i].
func AddProduct(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := addProductHead(dst, x, y); i < len(dst); i++ {
		dst[i] += x[i] * y[i]
	}
}

// MulOnePlus sets dst[i] *= 1 + a · x[i].
func MulOnePlus(dst []float64, a float64, x []float64) {
	x = x[:len(dst)]
	for i := mulOnePlusHead(dst, a, x); i < len(dst); i++ {
		dst[i] *= 1 + a*x[i]
	}
}

// Resize returns s with length n, reusing its memory when it can. The contents
// are unspecified.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
