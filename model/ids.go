package model

import (
	"encoding/binary"
	"math"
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

// Reserve makes room for more's ids. It doubles, where append would copy a large
// arena at every quarter more.
func (ids *IDs) Reserve(more *IDs) {
	ids.text, ids.ends = doubled(ids.text, more.Size()), doubled(ids.ends, more.Len())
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
