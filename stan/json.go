package stan

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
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

// With returns a copy in which one name has another value.
func (v Values) With(name string, value any) Values {
	out := maps.Clone(v)
	out[name] = value
	return out
}

// Marshal returns v as Stan's JSON. encoding/json cannot serve: it writes a nil
// slice as null, and refuses the non-finite numbers that Stan takes as strings.
func (v Values) Marshal() (out []byte, err error) {
	out = []byte("{")
	for i, name := range slices.Sorted(maps.Keys(v)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(out, "\n%q: ", name)
		out, err = appendValue(out, v[name])
		if err != nil {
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

// appendValue is the one place that knows which Go types stand for Stan's.
func appendValue(out []byte, value any) ([]byte, error) {
	switch value := value.(type) {
	case Raw:
		return append(out, value...), nil
	case int:
		if value != int(int32(value)) {
			return nil, fmt.Errorf("%d is beyond Stan's 32-bit integers", value)
		}
		return strconv.AppendInt(out, int64(value), 10), nil
	case float64:
		return appendReal(out, value), nil
	case []int:
		return appendList(out, value)
	case []float64:
		return appendList(out, value)
	case [][]int:
		return appendMatrix(out, value)
	case [][]float64:
		return appendMatrix(out, value)
	}
	// Unlike %T, TypeOf does not force every number onto the heap.
	return nil, fmt.Errorf("type %v has no form in Stan's JSON", reflect.TypeOf(value))
}

func appendReal(out []byte, x float64) []byte {
	switch {
	case math.IsNaN(x):
		return append(out, `"NaN"`...)
	case math.IsInf(x, 1):
		return append(out, `"Inf"`...)
	case math.IsInf(x, -1):
		return append(out, `"-Inf"`...)
	}
	return strconv.AppendFloat(out, x, 'g', -1, 64)
}

func appendList[T any](out []byte, items []T) (_ []byte, err error) {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out, err = appendValue(out, item)
		if err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

func appendMatrix[T any](out []byte, rows [][]T) ([]byte, error) {
	for _, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("rows of %d and %d values", len(rows[0]), len(row))
		}
	}
	return appendList(out, rows)
}

// appendColumnMajor writes as nested lists an array of the given sizes. Its first
// index runs fastest through flat[0], flat[stride], flat[2·stride], …
func appendColumnMajor(out []byte, flat []float64, sizes []int, stride int) []byte {
	if len(sizes) == 0 {
		return appendReal(out, flat[0])
	}
	out = append(out, '[')
	for i := range sizes[0] {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendColumnMajor(out, flat[i*stride:], sizes[1:], stride*sizes[0])
	}
	return append(out, ']')
}
