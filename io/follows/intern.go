package follows

import (
	"bytes"

	"github.com/zeebo/xxh3"

	"github.com/perch/perch/model"
)

// interner numbers ids in order of first appearance. It is an open-addressed hash
// table over an arena: a Go map of 30 million strings would take four times the
// memory, all of it scanned by the garbage collector.
type interner struct {
	ids model.IDs
	// A slot holds the high half of an id's hash, and its number plus one. The
	// hash's top bits choose the slot, so growth reads and writes in order.
	slots []uint64
	shift uint
	// warmed keeps the compiler from dropping the reads that fill the cache.
	warmed uint64
}

const hashBits = 0xffffffff_00000000

// number returns the number of each id.
func (t *interner) number(ids *model.IDs) []uint32 {
	for 3*len(t.slots) <= 4*(t.ids.Len()+ids.Len()) {
		t.grow()
	}
	t.ids.Reserve(ids)
	// A lookup misses the cache three times in a row: slot, offset, text. Making
	// each read for a group of ids at once lets the CPU overlap the waits.
	const group = 128
	var hashes, slots [group]uint64
	var known [group][]byte
	numbers := make([]uint32, ids.Len())
	for first := 0; first < len(numbers); first += group {
		n := min(group, len(numbers)-first)
		for i := range n {
			hashes[i] = xxh3.Hash(ids.Bytes(first+i)) & hashBits
		}
		for i := range n {
			slots[i] = t.slots[hashes[i]>>t.shift]
		}
		for i := range n {
			for at := hashes[i] >> t.shift; slots[i] != 0 && slots[i]&hashBits != hashes[i]; {
				at = (at + 1) & uint64(len(t.slots)-1)
				slots[i] = t.slots[at]
			}
		}
		found := 0
		for _, slot := range slots[:n] {
			if slot != 0 {
				known[found] = t.ids.Bytes(int(uint32(slot)) - 1)
				found++
			}
		}
		for _, id := range known[:found] {
			t.warmed += uint64(id[0] + id[len(id)-1])
		}
		for i := range n {
			id := ids.Bytes(first + i)
			slot := t.probe(id, hashes[i])
			if *slot == 0 {
				t.ids.Append(id)
				*slot = hashes[i] | uint64(t.ids.Len())
			}
			numbers[first+i] = uint32(*slot) - 1
		}
	}
	return numbers
}

// probe returns the slot that holds id, or the empty one where it belongs.
func (t *interner) probe(id []byte, hash uint64) *uint64 {
	for i := hash >> t.shift; ; i = (i + 1) & uint64(len(t.slots)-1) {
		if slot := t.slots[i]; slot == 0 || slot&hashBits == hash && bytes.Equal(t.ids.Bytes(int(uint32(slot))-1), id) {
			return &t.slots[i]
		}
	}
}

// find returns the number of an id, if it has one.
func (t *interner) find(id []byte) (number uint32, ok bool) {
	slot := *t.probe(id, xxh3.Hash(id)&hashBits)
	return uint32(slot) - 1, slot != 0
}

func (t *interner) grow() {
	old := t.slots
	if old == nil {
		t.shift = 64 - 10
	}
	t.shift--
	t.slots = make([]uint64, 1<<(64-t.shift))
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		i := slot & hashBits >> t.shift
		for t.slots[i] != 0 {
			i = (i + 1) & uint64(len(t.slots)-1)
		}
		t.slots[i] = slot
	}
}
