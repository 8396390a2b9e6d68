// Package finding holds what an analysis has found, in the one form that is
// printed, saved in the run folder and shown in the report.
package finding

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// Finding is the result of one analysis. All but its Exports goes into the report,
// and so must name no ordinary user.
type Finding struct {
	// Name is the stem of its files.
	Name    string          `json:"name"`
	Title   string          `json:"title"`
	Tables  []*Table        `json:"tables"`
	Notes   []string        `json:"notes"`
	Figures []figure.Figure `json:"figures"`
	// FitHash and ScoresKey identify what it was computed from. ScoresKey is ""
	// if it used no user's score.
	FitHash   string `json:"fit_hash"`
	ScoresKey string `json:"scores_key,omitempty"`
	// Files lists what it saved, relative to the run folder.
	Files   []string `json:"files"`
	Exports []Export `json:"-"`
}

// Export is a table that is only saved, being long or about private people.
type Export struct {
	Name    string
	Columns []table.Column
	Fill    func(table.Writer) error
}

// Table is a small table. A cell is a string, a float64, or nil if it is missing.
type Table struct {
	Name    string         `json:"name"`
	Title   string         `json:"title"`
	Columns []table.Column `json:"columns"`
	Rows    [][]any        `json:"rows"`
}

// Notef adds a paragraph.
func (f *Finding) Notef(format string, args ...any) {
	f.Notes = append(f.Notes, plain.Sprintf(format, args...))
}

// NewTable adds an empty table, with the columns of each group in turn.
func (f *Finding) NewTable(name, title string, groups ...[]table.Column) *Table {
	t := &Table{Name: name, Title: title, Columns: slices.Concat(groups...)}
	f.Tables = append(f.Tables, t)
	return t
}

// Texts returns columns of text.
func Texts(names ...string) []table.Column { return columns(names, table.Text, 0) }

// Counts returns columns of whole numbers.
func Counts(names ...string) []table.Column { return columns(names, table.Integer, 0) }

// Reals returns columns of numbers.
func Reals(names ...string) []table.Column { return columns(names, table.Real, 4) }

// Unrounded returns columns of numbers that may be of any size, such as slopes in a user's units.
func Unrounded(names ...string) []table.Column { return columns(names, table.Exact, 0) }

// Interval returns the three columns that a stats.Estimate fills.
func Interval(name string) []table.Column { return Reals(name, name+"_lo", name+"_hi") }

func columns(names []string, kind table.Kind, decimals int) []table.Column {
	list := make([]table.Column, len(names))
	for i, name := range names {
		list[i] = table.Column{Name: name, Kind: kind, Decimals: decimals}
	}
	return list
}

// Add appends a row of strings, ints, float64s and stats.Estimates.
func (t *Table) Add(values ...any) {
	var row []any
	for _, value := range values {
		switch v := value.(type) {
		case int:
			row = append(row, float64(v))
		case float64:
			row = append(row, number(v))
		case stats.Estimate:
			row = append(row, number(v.Value), number(v.Lo), number(v.Hi))
		default:
			row = append(row, v.(string))
		}
	}
	if len(row) != len(t.Columns) {
		panic("finding: a row does not fit its table")
	}
	t.Rows = append(t.Rows, row)
}

// number returns x as a cell, which is missing unless x is finite.
func number(x float64) any {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return x
}

// Shown returns up to so many of the first rows, formatted for display.
func (t *Table) Shown(most int) [][]string {
	var shown [][]string
	for _, row := range t.Rows[:min(most, len(t.Rows))] {
		cells := make([]string, len(t.Columns))
		for c := range min(len(row), len(cells)) {
			switch v := row[c].(type) {
			case string:
				cells[c] = strings.Join(strings.Fields(v), " ")
			case float64:
				cells[c] = formatNumber(v, t.Columns[c].Kind)
			}
		}
		shown = append(shown, cells)
	}
	return shown
}

// formatNumber gives three decimals, or three digits of an unrounded number that is small.
func formatNumber(x float64, kind table.Kind) string {
	switch {
	case kind == table.Integer:
		return plain.Sprintf("%d", int64(x))
	case kind == table.Exact && math.Abs(x) < 0.1:
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
	return strconv.FormatFloat(x, 'f', 3, 64)
}
