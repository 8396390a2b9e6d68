package mh

import (
	"math/bits"

	"github.com/perch/perch/model"
)

// patterns numbers the distinct follow lists in order of first appearance.
type patterns struct {
	follows *model.Follows
	count   int
	// known holds each pattern's packed list. It is emptied if it would pass an index's limit.
	known model.Index
	// packed holds the lists of one block.
	packed model.IDs
}

// block numbers the patterns of so many users from first on.
func (p *patterns) block(first, size int) block {
	p.packed.Reset()
	var row []byte
	for user := first; user < first+size; user++ {
		row = p.follows.Row(user).AppendPacked(row[:0])
		p.packed.Append(row)
	}
	if p.known.IDs.Size()+p.packed.Size() > model.MaxIDBytes {
		p.known = model.Index{} // a pattern that comes again is scored again, to the same result
	}
	forgotten := uint32(p.count - p.known.IDs.Len())
	b := block{patterns: p.known.Intern(&p.packed)}
	for i := range b.patterns {
		b.patterns[i] += forgotten
		if int(b.patterns[i]) == p.count {
			b.newUsers = append(b.newUsers, first+i)
			p.count++
		}
	}
	return b
}

// golden is 2⁶⁴ divided by the golden ratio.
const golden = 0x9e3779b97f4a7c15

// hashPattern seeds the pattern's sampler, so changing it changes results.
func hashPattern(follows model.Row) uint64 {
	hash := uint64(golden)
	for i, account := range follows.Accounts {
		hi, lo := bits.Mul64(hash+uint64(account)+uint64(follows.Count(i)-1)<<32, golden)
		hash = hi ^ lo
	}
	return hash
}
