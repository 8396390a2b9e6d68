package stan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Table is a CmdStan CSV: a row for each draw, a column for each scalar.
type Table struct {
	Names []string
	Rows  [][]float64
	// Comments holds the lines that start with #, without it.
	Comments []string
}

// ReadTable reads a CmdStan CSV, and refuses one that was cut off within a row.
func ReadTable(path string) (*Table, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := parseTable(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

func parseTable(text []byte) (*Table, error) {
	t, number := &Table{}, 0
	for line := range bytes.Lines(text) {
		number++
		line, whole := strings.CutSuffix(string(line), "\n")
		switch comment, isComment := strings.CutPrefix(line, "#"); {
		case isComment:
			t.Comments = append(t.Comments, strings.TrimSpace(comment))
		case strings.TrimSpace(line) == "":
		case !whole:
			return nil, fmt.Errorf("line %d is cut off", number)
		case t.Names == nil:
			t.Names = strings.Split(strings.TrimSpace(line), ",")
		default:
			row, err := parseRow(line, len(t.Names))
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", number, err)
			}
			t.Rows = append(t.Rows, row)
		}
	}
	if t.Names == nil {
		return nil, errors.New("it has no header and no draws")
	}
	return t, nil
}

func parseRow(line string, columns int) ([]float64, error) {
	row := make([]float64, 0, columns)
	for field := range strings.SplitSeq(line, ",") {
		x, err := math.NaN(), error(nil)
		if field = strings.TrimSpace(field); field != "-nan" {
			x, err = strconv.ParseFloat(field, 64)
		}
		if err != nil {
			return nil, fmt.Errorf("%q is not a number", field)
		}
		row = append(row, x)
	}
	if len(row) != columns {
		return nil, fmt.Errorf("%d values under %d names", len(row), columns)
	}
	return row, nil
}

// Column returns every row's value of a scalar, or nil if there is no such.
func (t *Table) Column(name string) []float64 {
	i := slices.Index(t.Names, name)
	if i < 0 {
		return nil
	}
	return t.ColumnAt(i)
}

// ColumnAt returns every row's value in column i.
func (t *Table) ColumnAt(i int) []float64 {
	column := make([]float64, len(t.Rows))
	for r, row := range t.Rows {
		column[r] = row[i]
	}
	return column
}

// Span returns the columns [from, to) that hold a variable, first index
// fastest. They are equal if there is no such variable.
func (t *Table) Span(variable string) (from, to int) {
	isPart := func(name string) bool { return VariableOf(name) == variable }
	from = max(0, slices.IndexFunc(t.Names, isPart))
	for to = from; to < len(t.Names) && isPart(t.Names[to]); {
		to++
	}
	return from, to
}

// At returns a variable's elements at one row, first index fastest.
func (t *Table) At(row int, variable string) []float64 {
	from, to := t.Span(variable)
	return t.Rows[row][from:to]
}

// VariableOf returns the variable that a column belongs to: M for M.2.1.
func VariableOf(column string) string {
	variable, _, _ := strings.Cut(column, ".")
	return variable
}

// Values returns the given variables at one row, shaped as Stan's JSON has them.
func (t *Table) Values(row int, variables []string) Values {
	values := Values{}
	for _, variable := range variables {
		from, to := t.Span(variable)
		if from == to {
			continue // it has no elements
		}
		var sizes []int // the last column's indexes
		for _, index := range strings.Split(t.Names[to-1], ".")[1:] {
			size, _ := strconv.Atoi(index)
			sizes = append(sizes, size)
		}
		values[variable] = Raw(appendNested(nil, t.Rows[row][from:to], sizes, 1))
	}
	return values
}

// appendNested writes the elements flat[0], flat[stride], … as nested lists.
func appendNested(out []byte, flat []float64, sizes []int, stride int) []byte {
	if len(sizes) == 0 {
		out, _ = appendReal(out, flat[0])
		return out
	}
	out = append(out, '[')
	for i := range sizes[0] {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendNested(out, flat[i*stride:], sizes[1:], stride*sizes[0])
	}
	return append(out, ']')
}
