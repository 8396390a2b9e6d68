package mh

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/vec"
)

// tails finds a sample's central interval without sorting it. Its loops have no branch on a
// draw's value, since mispredicted ones would cost more than all the rest.
type tails struct{ outer []float64 }

// interval returns the order statistics that leave, on average, LowerTail of the
// probability outside each: those of rank (n + 1) · LowerTail from either end.
func (t *tails) interval(draws []float64, m moments) (lo, hi float64) {
	return t.lowerTail(draws, 1, m), -t.lowerTail(draws, -1, m)
}

func (t *tails) lowerTail(draws []float64, sign float64, m moments) float64 {
	whole, part := math.Modf(float64(len(draws)+1) * diagnostics.LowerTail)
	rank := int(whole)
	t.outer = vec.Resize(t.outer, len(draws))
	outer, n := t.outer, 0
	// About 5% of the draws lie past the first cut, which is usually enough.
	for _, cut := range [...]float64{sign*m.mean - 1.6*m.sd(), sign*m.mean - m.sd(), math.Inf(1)} {
		n = 0
		for _, x := range draws {
			outer[n] = sign * x
			n += indicator(sign*x <= cut)
		}
		if n > rank {
			break
		}
	}
	selectRank(outer[:n], rank)
	below, above := floats.Max(outer[:rank]), outer[rank]
	return below + part*(above-below)
}

// selectRank reorders x so that x[k] is as in sorted order, with nothing larger before it.
// This is Hoare's quickselect, with Lomuto's partition.
func selectRank(x []float64, k int) {
	for len(x) > 1 {
		last := len(x) - 1
		pivot, smaller := x[last], 0
		for i, value := range x[:last] {
			x[i], x[smaller] = x[smaller], value
			smaller += indicator(value < pivot)
		}
		x[last], x[smaller] = x[smaller], pivot
		switch {
		case k < smaller:
			x = x[:smaller]
		case k > smaller:
			x, k = x[smaller+1:], k-smaller-1
		default:
			return
		}
	}
}
