package table

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/perch/perch/internal/atomicfile"
)

// Format names a file format for results.
type Format string

// The formats of result tables, which are also their files' endings.
const (
	CSVFormat     Format = "csv"
	ParquetFormat Format = "parquet"
)

// Kind is the type of a column.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Integer
	// Real is a number that is rounded to the column's Decimals.
	Real
	// Exact is a number that is written so as to be read back unchanged.
	Exact
)

// Column describes a column of a result table.
type Column struct {
	Name     string
	Kind     Kind
	Decimals int
}

// Writer writes a table one cell at a time, in the order of its columns. A number
// that is not finite is written as missing. Errors are kept until Close.
type Writer interface {
	Text(cell []byte)
	String(cell string)
	Number(x float64)
	// Err returns the first error so far.
	Err() error
	// Close finishes the table, and leaves the underlying writer open.
	Close() error
}

// NewWriter returns a Writer of the given format.
func NewWriter(w io.Writer, format Format, columns []Column) Writer {
	if format == ParquetFormat {
		return newParquetWriter(w, columns)
	}
	c := &csvWriter{out: bufio.NewWriterSize(w, 1<<18), columns: columns}
	for _, column := range columns {
		c.String(column.Name)
	}
	return c
}

// WriteFile makes a table file at once, in the format that its name ends with.
func WriteFile(path string, columns []Column, fill func(Writer) error) error {
	return atomicfile.Write(path, func(file io.Writer) error {
		w := NewWriter(file, Format(strings.TrimPrefix(filepath.Ext(path), ".")), columns)
		if err := fill(w); err != nil {
			return err
		}
		return w.Close()
	})
}

type csvWriter struct {
	out        *bufio.Writer
	columns    []Column
	column     int
	line, text []byte
	err        error
}

func (c *csvWriter) Text(cell []byte) {
	if runsAsFormula(cell) {
		cell = append([]byte("'"), cell...)
	}
	// A semicolon, a tab or a bar is the delimiter to some readers.
	if bytes.ContainsAny(cell, ",\"\n\r;\t|") {
		cell = []byte(`"` + strings.ReplaceAll(string(cell), `"`, `""`) + `"`)
	}
	c.endCell(append(c.line, cell...))
}

func (c *csvWriter) String(cell string) {
	c.text = append(c.text[:0], cell...)
	c.Text(c.text)
}

func (c *csvWriter) Number(x float64) {
	switch column := &c.columns[c.column]; {
	case math.IsNaN(x) || math.IsInf(x, 0):
		c.endCell(c.line)
	case column.Kind == Exact:
		c.endCell(strconv.AppendFloat(c.line, x, 'g', -1, 64))
	default:
		c.endCell(appendFixed(c.line, x, column.Decimals))
	}
}

func (c *csvWriter) endCell(line []byte) {
	if c.column++; c.column < len(c.columns) {
		c.line = append(line, ',')
		return
	}
	line = append(line, '\n')
	_, c.err = c.out.Write(line) // a bufio.Writer repeats its first error
	c.line, c.column = line[:0], 0
}

func (c *csvWriter) Err() error   { return c.err }
func (c *csvWriter) Close() error { return c.out.Flush() }

// appendFixed is strconv's 'f' format by integer arithmetic, which is several
// times faster and never writes "-0.0000".
func appendFixed(out []byte, x float64, decimals int) []byte {
	scaled := math.Round(math.Abs(x) * math.Pow10(decimals))
	if scaled >= 1<<53 {
		return strconv.AppendFloat(out, x, 'f', decimals, 64)
	}
	if x < 0 && scaled > 0 {
		out = append(out, '-')
	}
	var text [40]byte
	i := len(text)
	for units, place := uint64(scaled), 0; units > 0 || place <= decimals; place++ {
		if place == decimals && place > 0 {
			i--
			text[i] = '.'
		}
		i--
		text[i], units = '0'+byte(units%10), units/10
	}
	return append(out, text[i:]...)
}

// ordinaryID matches the ids that start like a formula but can call nothing.
var ordinaryID = regexp.MustCompile(`^(@[\pL\pN_.@-]+|[-+]\d+)$`)

// runsAsFormula reports whether a cell needs a leading apostrophe to stay text
// in a spreadsheet. One that already looks guarded gets another, so that
// Unguard can tell them apart.
func runsAsFormula(cell []byte) bool {
	for len(cell) > 0 && cell[0] == '\'' {
		cell = cell[1:]
	}
	return len(cell) > 0 && strings.IndexByte("=+-@\t\r", cell[0]) >= 0 && !ordinaryID.Match(cell)
}

// Unguard returns the text of a CSV cell that a Writer wrote.
func Unguard(cell string) string {
	if strings.HasPrefix(cell, "'") && runsAsFormula([]byte(cell)) {
		return cell[1:]
	}
	return cell
}
