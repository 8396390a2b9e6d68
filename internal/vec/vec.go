// Package vec holds the kernels that stage two spends its time in, where gonum's
// are missing or slow. Each has a portable form here, and on amd64 an AVX2 form that
// does the leading multiple of four elements.
//
// Every slice must be at least as long as the first.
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

// Exp is ExpDiff with y all zero. dst must not overlap x.
func Exp(dst, x []float64) {
	clear(dst)
	ExpDiff(dst, x, dst)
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

// AddScaledTo sets dst[i] = x[i] + a · y[i]. gonum's does half as many at a time.
func AddScaledTo(dst, x []float64, a float64, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for i := addScaledToHead(dst, x, a, y); i < len(dst); i++ {
		dst[i] = x[i] + a*y[i]
	}
}

// AddScaled sets dst[i] += a · x[i].
func AddScaled(dst []float64, a float64, x []float64) { AddScaledTo(dst, dst, a, x) }

// WeightedSums returns Σ w[i], Σ w[i] · x[i] and Σ w[i] · y[i], for the weights w[i] = u[i] · v[i].
func WeightedSums(u, v, x, y []float64) (total, ofX, ofY float64) {
	v, x, y = v[:len(u)], x[:len(u)], y[:len(u)]
	head, total, ofX, ofY := weightedSumsHead(u, v, x, y)
	for i := head; i < len(u); i++ {
		weight := u[i] * v[i]
		total += weight
		ofX += weight * x[i]
		ofY += weight * y[i]
	}
	return total, ofX, ofY
}

// Resize returns s with length n, reusing its memory when it can. The contents
// are unspecified.
func Resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
