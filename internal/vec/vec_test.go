package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// Every length, at every alignment, between guard cells that must not change.
func TestKernelsMatchTheirScalarLoops(t *testing.T) {
	const a = 1.7
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(n int, scale float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = scale * rng.NormFloat64()
		}
		return values
	}
	mulOnePlus := func(dst, x, _ []float64) { MulOnePlus(dst, a, x) }
	addScaledTo := func(dst, x, y []float64) { AddScaledTo(dst, x, a, y) }
	for name, kernel := range map[string]struct {
		scale, tolerance float64
		vector           func(dst, x, y []float64)
		scalar           func(dst, x, y float64) (value, size float64)
	}{
		"ExpDiff": {400, 1e-11, ExpDiff, func(_, x, y float64) (float64, float64) {
			value := math.Exp(min(max(x-y, -ExpLimit), ExpLimit))
			return value, value
		}},
		"AddProduct": {3, 1e-15, AddProduct, func(dst, x, y float64) (float64, float64) {
			return dst + x*y, math.Abs(dst) + math.Abs(x*y)
		}},
		"Exp": {400, 1e-11, func(dst, x, _ []float64) { Exp(dst, x) }, func(_, x, _ float64) (float64, float64) {
			value := math.Exp(min(max(x, -ExpLimit), ExpLimit))
			return value, value
		}},
		"AddScaledTo": {3, 1e-15, addScaledTo, func(_, x, y float64) (float64, float64) {
			return x + a*y, math.Abs(x) + math.Abs(a*y)
		}},
		"MulOnePlus": {3, 1e-15, mulOnePlus, func(dst, x, _ float64) (float64, float64) {
			return dst * (1 + a*x), math.Abs(dst) * (1 + math.Abs(a*x))
		}},
	} {
		for n := range 70 {
			for offset := 1; offset <= 4; offset++ {
				before, x, y := random(n+8, kernel.scale), random(n+8, kernel.scale), random(n+8, kernel.scale)
				after := slices.Clone(before)
				kernel.vector(after[offset:offset+n], x[offset:], y[offset:])
				for i := range after {
					want, size := before[i], 0.0
					if i >= offset && i < offset+n {
						want, size = kernel.scalar(before[i], x[i], y[i])
					}
					if !(math.Abs(after[i]-want) <= kernel.tolerance*size) {
						t.Fatalf("%s, length %d at %d: element %d is %g, want %g",
							name, n, offset, i, after[i], want)
					}
				}
			}
		}
	}
}

// Small whole numbers sum exactly in any order, and the cells past the end would show.
func TestWeightedSumsMatchTheirScalarLoop(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var u, v, x, y [80]float64
	for i := range u {
		u[i], v[i] = float64(1+rng.IntN(99)), float64(1+rng.IntN(99))
		x[i], y[i] = float64(1+rng.IntN(99)), -float64(1+rng.IntN(99))
	}
	for offset := range 4 {
		var want [3]float64
		for end := offset; end < len(u); end++ {
			total, ofX, ofY := WeightedSums(u[offset:end], v[offset:], x[offset:], y[offset:])
			if got := [3]float64{total, ofX, ofY}; got != want {
				t.Fatalf("from %d to %d: got %v, want %v", offset, end, got, want)
			}
			weight := u[end] * v[end]
			want = [3]float64{want[0] + weight, want[1] + weight*x[end], want[2] + weight*y[end]}
		}
	}
}
