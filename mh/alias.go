package mh

import (
	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/vec"
)

// aliasTable picks an index in proportion to its weight, in constant time, by Walker's alias
// method (Vose 1991, IEEE Transactions on Software Engineering 17(9)). It reuses its memory.
type aliasTable struct {
	columns []aliasColumn
	// heights, short and tall serve set.
	heights     []float64
	short, tall []uint32
}

// aliasColumn is one of n equally likely ones. It gives its own index with the chance
// own / 2³², and otherwise the alias.
type aliasColumn struct{ own, alias uint32 }

// set scales the weights to a mean height of 1, and fills up each short column from a tall one.
func (t *aliasTable) set(weights []float64) {
	n := len(weights)
	t.columns, t.heights = vec.Resize(t.columns, n), vec.Resize(t.heights, n)
	t.short, t.tall = t.short[:0], t.tall[:0]
	floats.ScaleTo(t.heights, float64(n)/floats.Sum(weights), weights)
	for i := range uint32(n) {
		t.columns[i] = aliasColumn{alias: i}
		if t.heights[i] < 1 {
			t.short = append(t.short, i)
		} else {
			t.tall = append(t.tall, i)
		}
	}
	for next, tall := 0, t.tall; next < len(t.short) && len(tall) > 0; next++ {
		taker, giver := t.short[next], tall[0]
		t.columns[taker] = aliasColumn{own: uint32(t.heights[taker] * (1 << 32)), alias: giver}
		t.heights[giver] = t.heights[giver] + t.heights[taker] - 1
		if t.heights[giver] < 1 {
			t.short, tall = append(t.short, giver), tall[1:]
		}
	}
}

// pick maps random bits to an index. The whole part of a uniform times n is the column, and
// its fraction is uniform again.
func (t *aliasTable) pick(random uint32) uint32 {
	product := uint64(random) * uint64(len(t.columns))
	index := uint32(product >> 32)
	column := t.columns[index]
	// A branch here would be mispredicted half the time.
	return column.alias + (index-column.alias)*uint32(indicator(uint32(product) < column.own))
}

// indicator compiles to an instruction that is not a branch.
func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
