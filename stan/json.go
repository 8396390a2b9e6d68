package stan

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/perch/perch/internal/atomicfile"
)

// Values are the named data, initial values or metric of a Stan program. Each is
// an int, a float64, a slice of either, or a slice of such slices, which is a
// matrix by rows. A JSON value that is already encoded is given as Raw.
type Values map[string]any

// Raw is a value in Stan's JSON.
type Raw = json.RawMessage

// Marshal returns v as Stan's JSON. encoding/json cannot serve: it writes a nil
// slice as null, and refuses the non-finite numbers that Stan takes as strings.
func (v Values) Marshal() ([]byte, error) {
	out := []byte("{")
	for i, name := range slices.Sorted(maps.Keys(v)) {
		if i > 0 {
			out = append(out, ',')
		}
		var err error
		if out, err = appendValue(fmt.Appendf(out, "\n%q: ", name), v[name]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return append(out, "\n}\n"...), nil
}

// Write saves v at path, whose name must end in .json.
func (v Values) Write(path string) error {
	text, err := v.Marshal()
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(path, text)
}

func appendValue(out []byte, value any) ([]byte, error) {
	switch value := value.(type) {
	case Raw:
		return append(out, value...), nil
	case int:
		return appendInt(out, value)
	case float64:
		return appendReal(out, value)
	case []int:
		return appendList(out, value, appendInt)
	case []float64:
		return appendList(out, value, appendReal)
	case [][]int:
		return appendMatrix(out, value, appendInt)
	case [][]float64:
		return appendMatrix(out, value, appendReal)
	default:
		return nil, fmt.Errorf("type %T has no form in Stan's JSON", value)
	}
}

func appendInt(out []byte, n int) ([]byte, error) {
	if n != int(int32(n)) {
		return nil, fmt.Errorf("%d is beyond Stan's 32-bit integers", n)
	}
	return strconv.AppendInt(out, int64(n), 10), nil
}

func appendReal(out []byte, x float64) ([]byte, error) {
	switch {
	case math.IsNaN(x):
		return append(out, `"NaN"`...), nil
	case math.IsInf(x, 1):
		return append(out, `"Inf"`...), nil
	case math.IsInf(x, -1):
		return append(out, `"-Inf"`...), nil
	default:
		return strconv.AppendFloat(out, x, 'g', -1, 64), nil
	}
}

func appendList[T any](out []byte, items []T, appendItem func([]byte, T) ([]byte, error)) (_ []byte, err error) {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		if out, err = appendItem(out, item); err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

func appendMatrix[T any](out []byte, rows [][]T, appendItem func([]byte, T) ([]byte, error)) ([]byte, error) {
	return appendList(out, rows, func(out []byte, row []T) ([]byte, error) {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("rows of %d and %d values", len(rows[0]), len(row))
		}
		return appendList(out, row, appendItem)
	})
}
