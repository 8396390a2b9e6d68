// Package radix sorts tens of millions of items by a 64-bit key, in place and on all cores.
package radix

import (
	"math"
	"math/bits"
	"sync"
)

// Item is a value with its key. The key is in halves, so that with a 4-byte value an item
// takes 12 bytes and not 16.
type Item[T any] struct {
	High, Low uint32
	Value     T
}

// Key returns the whole key.
func (item Item[T]) Key() uint64 { return uint64(item.High)<<32 | uint64(item.Low) }

// KeyOf returns half a key that sorts as x does, with −0 before 0.
func KeyOf(x float32) uint32 {
	const sign = 1 << 31
	pattern := math.Float32bits(x)
	if pattern&sign != 0 {
		return ^pattern
	}
	return pattern | sign
}

const (
	digitBits = 8
	buckets   = 1 << digitBits
	// few items are sorted faster by insertion.
	few = 48
	// Many items are worth a goroutine.
	Many = 1 << 15
)

// Sort sorts by key. It is not stable, but the same items always end in the same order.
func Sort[T any](items []Item[T]) {
	if len(items) < few {
		insertionSort(items)
		return
	}
	var differing uint64
	for _, item := range items {
		differing |= item.Key() ^ items[0].Key()
	}
	if differing == 0 {
		return
	}
	shift := uint(max(bits.Len64(differing)-digitBits, 0))
	ends := distribute(items, shift)
	if shift == 0 {
		return
	}
	var others sync.WaitGroup
	from := 0
	for _, to := range ends {
		bucket := items[from:to]
		if len(bucket) >= Many {
			others.Go(func() { Sort(bucket) })
		} else if len(bucket) > 1 {
			Sort(bucket)
		}
		from = to
	}
	others.Wait()
}

// distribute sorts by the digit at shift, and returns where each digit's items end. It is a
// pass of the American flag sort (McIlroy, Bostic and McIlroy 1993, Computing Systems 6(1)).
func distribute[T any](items []Item[T], shift uint) (ends [buckets]int) {
	digit := func(item Item[T]) byte { return byte(item.Key() >> shift) }
	for _, item := range items {
		ends[digit(item)]++
	}
	var next [buckets]int // the first of each digit's places that is not yet filled
	for d := 1; d < buckets; d++ {
		next[d] = ends[d-1]
		ends[d] += ends[d-1]
	}
	// Each swap fills a place. Moving on from the item that it brings back, and returning to that
	// in the next sweep, lets the CPU make several swaps at once.
	for unfilled := len(items); unfilled > 0; {
		for d := range buckets {
			for i := next[d]; i < ends[d]; i++ {
				home := &next[digit(items[i])]
				items[i], items[*home] = items[*home], items[i]
				*home++
				unfilled--
			}
		}
	}
	return ends
}

func insertionSort[T any](items []Item[T]) {
	for i, item := range items {
		for ; i > 0 && items[i-1].Key() > item.Key(); i-- {
			items[i] = items[i-1]
		}
		items[i] = item
	}
}
