package model

import (
	"encoding/binary"
	"math"
	"runtime"
	"slices"
)

// MaxIDBytes is the most text that one IDs can hold.
const MaxIDBytes = math.MaxUint32

// IDs is a list of strings in one pointer-free arena, so that tens of millions
// of them cost the garbage collector nothing. The zero value is an empty list.
type IDs struct {
	text []byte
	ends []uint32
}

// NewIDs returns an empty list with room for n ids of size bytes in all.
func NewIDs(n, size int) IDs {
	return IDs{text: make([]byte, 0, size), ends: make([]uint32, 0, n)}
}

// Len returns the number of ids.
func (ids *IDs) Len() int { return len(ids.ends) }

// Size returns the total length of the ids in bytes.
func (ids *IDs) Size() int { return len(ids.text) }

// Bytes returns id i. The caller must not change it.
func (ids *IDs) Bytes(i int) []byte {
	start := uint32(0)
	if i > 0 {
		start = ids.ends[i-1]
	}
	return ids.text[start:ids.ends[i]]
}

// At returns a copy of id i.
func (ids *IDs) At(i int) string { return string(ids.Bytes(i)) }

// PrefetchGroup is how many ids are best prefetched at a time.
const PrefetchGroup = 128

// Prefetch brings some ids into the cache. Reading one misses it twice in a row: for the
// offset and for the text. Making each read for a whole group in a loop of its own lets the
// CPU overlap the waits.
func (ids *IDs) Prefetch(numbers []int) {
	group := make([][]byte, 0, PrefetchGroup)
	for _, i := range numbers {
		group = append(group, ids.Bytes(i))
	}
	var sum byte
	for _, id := range group {
		if len(id) > 0 {
			sum += id[0] + id[len(id)-1]
		}
	}
	runtime.KeepAlive(sum) // or the compiler would remove the reads
}

// Grow makes room for n more ids of size bytes in all. It doubles, where append would copy
// a large arena at every quarter more.
func (ids *IDs) Grow(n, size int) {
	ids.text = doubled(ids.text, size)
	ids.ends = doubled(ids.ends, n)
}

func doubled[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, 2*(len(s)+more)), s...)
}

// Append adds a copy of id. The caller keeps Size within MaxIDBytes.
func (ids *IDs) Append(id []byte) {
	ids.text = append(ids.text, id...)
	ids.ends = append(ids.ends, uint32(len(ids.text)))
}

// AppendString is Append for a string.
func (ids *IDs) AppendString(id string) {
	ids.text = append(ids.text, id...)
	ids.ends = append(ids.ends, uint32(len(ids.text)))
}

// Parts returns the arena: all the text, and where each id ends in it.
func (ids *IDs) Parts() (text []byte, ends []uint32) { return ids.text, ids.ends }

// GobEncode implements gob.GobEncoder.
func (ids *IDs) GobEncode() ([]byte, error) {
	out := binary.LittleEndian.AppendUint32(nil, uint32(len(ids.ends)))
	out, err := binary.Append(out, binary.LittleEndian, ids.ends)
	return append(out, ids.text...), err
}

// GobDecode implements gob.GobDecoder.
func (ids *IDs) GobDecode(in []byte) error {
	ids.ends = make([]uint32, binary.LittleEndian.Uint32(in))
	n, err := binary.Decode(in[4:], binary.LittleEndian, ids.ends)
	ids.text = slices.Clone(in[4+n:])
	return err
}

// Reset empties the list and keeps its memory.
func (ids *IDs) Reset() { ids.text, ids.ends = ids.text[:0], ids.ends[:0] }
