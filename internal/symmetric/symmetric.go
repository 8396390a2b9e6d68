// Package symmetric computes the elementary symmetric polynomials: e_k(w) is the sum, over
// every set of k weights, of their product.
package symmetric

import (
	"math"
	"slices"
)

// Logs returns log e_k for k from 0 to most, given the weights' logs. It is −Inf where
// k exceeds their number.
//
// e_k itself soon leaves the range of a float, so this keeps the ratios r_k = e_k / e_(k−1).
// A further weight w adds w e_(k−1) to e_k, and so turns r_k into
//
//	r_(k−1) (r_k + w) / (r_(k−1) + w)
//
// Nothing is subtracted, so no digits are lost.
func Logs(logWeights []float64, most int) []float64 {
	const leastLog = -600 // relative to the largest; a weight of 0 would give 0/0
	top, ratios := slices.Max(logWeights), make([]float64, most+2)
	for seen, log := range logWeights {
		w := math.Exp(max(log-top, leastLog))
		for k := min(seen+1, most); k > 1; k-- {
			ratios[k] = ratios[k-1] * ((ratios[k] + w) / (ratios[k-1] + w))
		}
		ratios[1] += w
	}
	logs := make([]float64, most+1)
	for k := 1; k <= most; k++ {
		logs[k] = logs[k-1] + top + math.Log(ratios[k])
	}
	return logs
}
