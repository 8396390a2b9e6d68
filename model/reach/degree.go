package reach

import (
	"math/bits"

	"github.com/perch/perch/internal/lattice"
)

// DegreeMemo keeps a vector for each number of follows and each node, for any number of
// goroutines. It suits a recursion that reaches one degree through all smaller ones, and so
// fills every degree up to the next power of two at once. The zero value is ready.
type DegreeMemo struct {
	octaves [32]lattice.Memo[[][]float64]
}

// At returns the vector of a degree above 0, at the node x. If that is missing, it calls
// upTo for each draw, which must return the values for the degrees from 0 to most.
func (m *DegreeMemo) At(degree int, x float64, draws int, upTo func(d, most int) []float64) []float64 {
	octave := bits.Len(uint(degree)) - 1
	least := 1 << octave
	kept := m.octaves[octave].Load(x)
	if kept == nil {
		vectors := make([][]float64, least)
		for i := range vectors {
			vectors[i] = make([]float64, draws)
		}
		for d := range draws {
			for i, value := range upTo(d, 2*least-1)[least:] {
				vectors[i][d] = value
			}
		}
		kept = m.octaves[octave].Store(x, &vectors)
	}
	return (*kept)[degree-least]
}
