//go:build !noasm

package vec

import "github.com/klauspost/cpuid/v2"

//go:generate go run -C asm . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg vec

// headMask rounds a length down to what the AVX2 kernels take: a multiple of
// four, or nothing on a CPU without them.
var headMask = func() int {
	if cpuid.CPU.Supports(cpuid.AVX2, cpuid.FMA3) {
		return ^3
	}
	return 0
}()

// Each function below runs its AVX2 kernel on the head of its slices, and returns how many
// elements that was. The caller's portable loop does the rest.

func expDiffHead(dst, x, y []float64) int {
	n := len(dst) & headMask
	if n > 0 {
		expDiffAVX2(dst[:n], x, y)
	}
	return n
}

func addProductHead(dst, x, y []float64) int {
	n := len(dst) & headMask
	if n > 0 {
		addProductAVX2(dst[:n], x, y)
	}
	return n
}

func mulOnePlusHead(dst []float64, a float64, x []float64) int {
	n := len(dst) & headMask
	if n > 0 {
		mulOnePlusAVX2(dst[:n], a, x)
	}
	return n
}

func addScaledToHead(dst, x []float64, a float64, y []float64) int {
	n := len(dst) & headMask
	if n > 0 {
		addScaledToAVX2(dst[:n], x, a, y)
	}
	return n
}

func weightedSumsHead(u, v, x, y []float64) (n int, total, ofX, ofY float64) {
	n = len(u) & headMask
	if n > 0 {
		total, ofX, ofY = weightedSumsAVX2(u[:n], v, x, y)
	}
	return n, total, ofX, ofY
}
