package table

import (
	"io"
	"path/filepath"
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
	// Prepare does as much of the work of writing fill's rows as the format lets it do apart,
	// and may run beside any other call. Calling commit once, between two rows, adds them.
	Prepare(fill func(Writer)) (commit func())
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
	return newCSVWriter(w, columns)
}

// WriteFile writes a table atomically, in the format that its name ends with.
func WriteFile(path string, columns []Column, fill func(Writer) error) error {
	return WriteFileFor(atomicfile.Public, path, columns, fill)
}

// WriteFileFor is WriteFile for the given readers.
func WriteFileFor(readers atomicfile.Readers, path string, columns []Column, fill func(Writer) error) error {
	return readers.Write(path, func(file io.Writer) error {
		w := NewWriter(file, Format(strings.TrimPrefix(filepath.Ext(path), ".")), columns)
		if err := fill(w); err != nil {
			return err
		}
		return w.Close()
	})
}
