package model

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// Index finds ids in a list. It is a hash table with linear probing that holds no
// pointers: a Go map of 30 million strings would take four times the memory, all
// of it scanned by the garbage collector.
type Index struct {
	// IDs is the list, and an id's number is its position there. Only Intern may add to it.
	IDs IDs
	// A slot is 0 if it is empty. Otherwise its high half is that of an id's hash,
	// and its low half is the id's number plus one.
	slots []uint64
	// likely holds the numbers of the ids whose hashes the last prefetch found.
	likely []int
}

const hashMask = 0xffffffff_00000000

func hashID(id []byte) uint64 { return xxh3.Hash(id) & hashMask }

func numberIn(slot uint64) int { return int(uint32(slot)) - 1 }

// NewIndex indexes a list, which it keeps. A repeated id is found at its first position.
func NewIndex(ids IDs) *Index {
	x := &Index{IDs: ids}
	x.reserve(ids.Len())
	x.eachSlot(&ids, func(i int, hash uint64, slot *uint64) {
		if *slot == 0 {
			*slot = hash | uint64(i+1)
		}
	})
	return x
}

// Lookup returns the number of the first of the ids that the index holds.
func (x *Index) Lookup(ids ...[]byte) (number int, ok bool) {
	for _, id := range ids {
		if slot := *x.probe(id, hashID(id)); slot != 0 {
			return numberIn(slot), true
		}
	}
	return 0, false
}

// LookupHandle takes an id of the form @Handle, and looks up Handle, handle and
// @handle in that order.
func (x *Index) LookupHandle(id []byte) (number int, ok bool) {
	lower := bytes.ToLower(id)
	return x.Lookup(id[1:], lower[1:], lower)
}

// Intern returns the number of each id, and appends those that are new to the list.
func (x *Index) Intern(ids *IDs) []uint32 {
	x.reserve(x.IDs.Len() + ids.Len())
	x.IDs.Grow(ids.Len(), ids.Size())
	numbers := make([]uint32, ids.Len())
	x.eachSlot(ids, func(i int, hash uint64, slot *uint64) {
		if *slot == 0 {
			x.IDs.Append(ids.Bytes(i))
			*slot = hash | uint64(x.IDs.Len())
		}
		numbers[i] = uint32(numberIn(*slot))
	})
	return numbers
}

// eachSlot probes for each id in turn, and calls do with its hash and its slot.
func (x *Index) eachSlot(ids *IDs, do func(i int, hash uint64, slot *uint64)) {
	var buffer [PrefetchGroup]uint64
	for first := 0; first < ids.Len(); first += PrefetchGroup {
		hashes := buffer[:min(PrefetchGroup, ids.Len()-first)]
		for i := range hashes {
			hashes[i] = hashID(ids.Bytes(first + i))
		}
		x.prefetch(hashes)
		for i, hash := range hashes {
			do(first+i, hash, x.probe(ids.Bytes(first+i), hash))
		}
	}
}

// Prefetch makes a lookup of each of some dozens of ids fast, if it comes soon. It returns
// the numbers that those lookups are likely to find, which are valid until its next call.
func (x *Index) Prefetch(ids []string) (likely []int) {
	hashes := make([]uint64, 0, PrefetchGroup)
	for _, id := range ids[:min(len(ids), PrefetchGroup)] {
		hashes = append(hashes, hashID([]byte(id)))
	}
	x.prefetch(hashes)
	return x.likely
}

// prefetch brings into the cache what probe will read: the slots, all at once, and then their ids.
func (x *Index) prefetch(hashes []uint64) {
	var slots [PrefetchGroup]uint64
	for i, hash := range hashes {
		slots[i] = x.slots[x.home(hash)]
	}
	likely := x.likely[:0]
	for i, hash := range hashes {
		slot := slots[i]
		for at := x.next(x.home(hash)); slot != 0 && slot&hashMask != hash; at = x.next(at) {
			slot = x.slots[at]
		}
		if slot != 0 {
			likely = append(likely, numberIn(slot))
		}
	}
	x.likely = likely
	x.IDs.Prefetch(likely)
}

// probe returns the slot that holds id, or the empty one where it belongs.
func (x *Index) probe(id []byte, hash uint64) *uint64 {
	for at := x.home(hash); ; at = x.next(at) {
		slot := x.slots[at]
		if slot == 0 || slot&hashMask == hash && bytes.Equal(x.IDs.Bytes(numberIn(slot)), id) {
			return &x.slots[at]
		}
	}
}

// home returns the slot where probing starts. It scales the hash to the size of the
// table, which keeps the slots nearly in order of hash, so that a growing table is
// read and written from start to end.
func (x *Index) home(hash uint64) int { return int((hash >> 32) * uint64(len(x.slots)) >> 32) }

func (x *Index) next(at int) int {
	if at+1 == len(x.slots) {
		return 0
	}
	return at + 1
}

// reserve grows the table so that n ids fill less than three quarters of it.
func (x *Index) reserve(n int) {
	old := x.slots
	if len(old) > 4*n/3 {
		return
	}
	x.slots = make([]uint64, max(4*n/3+1, 2*len(old)))
	clear(x.slots) // a new page that is read before it is written faults twice
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := x.home(slot)
		for x.slots[at] != 0 {
			at = x.next(at)
		}
		x.slots[at] = slot
	}
}
