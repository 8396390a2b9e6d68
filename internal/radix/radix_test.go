package radix

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortOrdersTheKeysAndKeepsEachValueWithItsKey(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	// Each mask has the bits in which the keys may differ.
	for _, mask := range []uint64{0, 1, 0x1ff, 1<<63 | 1, 0x01010101_01010101, 0x00000ff0_000fffff, 1<<64 - 1} {
		for _, n := range []int{0, 1, few - 1, few, 1000, 3 * Many} {
			items := make([]Item[int], n)
			for i := range items {
				key := rng.Uint64()&mask ^ 0x12345678_9abcdef0
				items[i] = Item[int]{uint32(key >> 32), uint32(key), i}
			}
			original := slices.Clone(items)
			Sort(items)
			if !slices.IsSortedFunc(items, func(a, b Item[int]) int { return cmp.Compare(a.Key(), b.Key()) }) {
				t.Errorf("%d keys under the mask %#x are not in order", n, mask)
			}
			slices.SortFunc(items, func(a, b Item[int]) int { return a.Value - b.Value })
			if !slices.Equal(items, original) {
				t.Errorf("%d items under the mask %#x were changed", n, mask)
			}
		}
	}
}

func TestKeysOfNumbersSortAsTheNumbersDo(t *testing.T) {
	var keys []uint32
	for _, x := range []float32{-math.MaxFloat32, -2, -1.5, -1e-40, 0, 1e-40, 1.5, 2, math.MaxFloat32} {
		keys = append(keys, KeyOf(x))
	}
	if !slices.IsSorted(keys) || len(slices.Compact(keys)) < len(keys) {
		t.Errorf("the keys are %#x", keys)
	}
}
