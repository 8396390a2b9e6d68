// Package digest makes the keys under which finished work is kept. Stored folders hold
// such keys, so the form below must never change.
package digest

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// Fields are named values: numbers, text, and lists and maps of those. They hold no
// struct, whose JSON would depend on names in the code.
type Fields map[string]any

// Of returns, in hex, the first 12 bytes of the SHA-256 of the values, written in turn:
//
//	string                        "text";  with the escapes of strconv.Quote
//	[]string                      []string{"a", "b"};
//	[]byte, []uint32, []float64   the length, a semicolon, then each little-endian
//	Fields                        compact JSON with sorted keys, and a semicolon
//
// Any other type is a mistake, and panics.
func Of(values ...any) string {
	h := sha256.New()
	for _, value := range values {
		write(h, value)
	}
	return hex.EncodeToString(h.Sum(nil)[:12])
}

func write(w io.Writer, value any) {
	switch value := value.(type) {
	case string:
		fmt.Fprintf(w, "%q;", value)
	case []string:
		quoted := make([]string, len(value))
		for i, text := range value {
			quoted[i] = strconv.Quote(text)
		}
		fmt.Fprintf(w, "[]string{%s};", strings.Join(quoted, ", "))
	case []byte:
		writeNumbers(w, value)
	case []uint32:
		writeNumbers(w, value)
	case []float64:
		writeNumbers(w, value)
	default:
		text, err := json.Marshal(value.(Fields))
		if err != nil {
			panic(err)
		}
		fmt.Fprintf(w, "%s;", text)
	}
}

func writeNumbers[T byte | uint32 | float64](w io.Writer, numbers []T) {
	fmt.Fprintf(w, "%d;", len(numbers))
	var buffer []byte
	for chunk := range slices.Chunk(numbers, 1<<12) {
		buffer = appendNumbers(buffer[:0], chunk)
		_, _ = w.Write(buffer) // a hash cannot fail
	}
}

// appendNumbers is binary.Append, which for the hundred million words of a network takes
// longer than their hash.
func appendNumbers(out []byte, numbers any) []byte {
	words, ok := numbers.([]uint32)
	if !ok {
		out, _ = binary.Append(out, binary.LittleEndian, numbers) // fixed-size numbers cannot fail
		return out
	}
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, word)
	}
	return out
}
