// Package digest makes the keys under which finished work is kept.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
)

// Of returns a short hash of values, which must hold no pointers: they are
// taken by their printed form, apart from bulk data.
func Of(values ...any) string {
	h := sha256.New()
	for _, value := range values {
		write(h, value)
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

func write(h hash.Hash, value any) {
	switch value := value.(type) {
	case []byte:
		write(h, len(value))
		h.Write(value)
	case [][]byte:
		for _, part := range value {
			write(h, part)
		}
	case []uint32:
		writeNumbers(h, value)
	case []float64:
		writeNumbers(h, value)
	default:
		h.Write(fmt.Appendf(nil, "%#v;", value))
	}
}

func writeNumbers[T uint32 | float64](h hash.Hash, numbers []T) {
	write(h, len(numbers))
	var buffer []byte
	for chunk := range slices.Chunk(numbers, 1<<12) {
		buffer, _ = binary.Append(buffer[:0], binary.LittleEndian, chunk) // fixed-size numbers cannot fail
		h.Write(buffer)
	}
}
