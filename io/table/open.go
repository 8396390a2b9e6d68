package table

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
)

// Read hands the rows of a Parquet or delimited file to read.
func Read(file *source.File, read func(Rows) error) error {
	if file.StartsWith(ParquetMagic) {
		rows, err := OpenParquet(file.Path)
		if err != nil {
			return err
		}
		defer rows.Close()
		return read(rows)
	}
	if file.StartsWith("PK\x03\x04") || file.StartsWith("\xd0\xcf\x11\xe0") {
		return fault.Inputf("%s is a workbook or a zip archive; save the sheet as CSV, or unpack the archive", file.Path)
	}
	text, err := file.Text()
	if err != nil {
		return err
	}
	return read(NewDelimited(text))
}

// Each calls do for every row that is left.
func Each(rows Rows, do func(row []string) error) error {
	for {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = do(row)
		}
		if err != nil {
			return err
		}
	}
}

// Record is a row under a header.
type Record struct {
	// Keys holds the Key of each column, and Cells a cell for each.
	Keys, Cells []string
	rows        Rows
}

// Cell returns the cell under a key, or "" if there is no such column.
func (r Record) Cell(key string) string { return Cell(r.Cells, Find(r.Keys, key)) }

// Text returns the cell under the first of the keys that is a column, or "" if it
// is missing.
func (r Record) Text(keys ...string) string {
	if cell := Cell(r.Cells, Find(r.Keys, keys...)); !Missing(cell) {
		return Unguard(cell)
	}
	return ""
}

// ID is Text for an id, which it refuses if a spreadsheet has rounded it.
func (r Record) ID(keys ...string) (string, error) {
	id := r.Text(keys...)
	if InExponentForm(id) {
		return "", r.Errorf("%s", DamagedID(id))
	}
	return id, nil
}

// Errorf returns an input error at the record's line.
func (r Record) Errorf(format string, args ...any) error {
	return fault.Inputf("%s: "+format, append([]any{Place(r.rows)}, args...)...)
}

// ReadRecords calls do for each row of the table at path, whose header is the
// first row with a column for each of the needs. A need lists the names that its
// column may have.
func ReadRecords(ctx context.Context, path string, options source.Options, needs [][]string, do func(Record) error) (source.Digest, error) {
	file, err := source.Open(ctx, path, options)
	if err != nil {
		return source.Digest{}, err
	}
	defer file.Close()
	err = Read(file, func(rows Rows) error {
		peeked, err := Peek(rows, 0)
		if err != nil {
			return err
		}
		header, err := skipToHeader(peeked, needs)
		if err != nil {
			return err
		}
		record := Record{Keys: Keys(header), Cells: make([]string, len(header)), rows: peeked}
		return Each(peeked, func(row []string) error {
			if Filled(row) > len(header) {
				return record.Errorf("%d cells under %d column names; put quotes round a cell that holds the delimiter", Filled(row), len(header))
			}
			if slices.Equal(row, header) {
				return nil
			}
			clear(record.Cells[copy(record.Cells, row):])
			return do(record)
		})
	})
	if err != nil {
		return source.Digest{}, err
	}
	return file.Digest()
}

func skipToHeader(p *Peeked, needs [][]string) ([]string, error) {
	if len(p.Head) == 0 {
		return nil, fault.Inputf("%s is empty", p.Path())
	}
	lacking := func(keys []string) int {
		return slices.IndexFunc(needs, func(names []string) bool { return Find(keys, Keys(names)...) < 0 })
	}
	// A title may be one word that names a column, so a header of several comes first.
	at := p.FindHeader(func(keys []string) bool { return lacking(keys) < 0 && Filled(keys) > 1 })
	if at < 0 {
		at = p.FindHeader(func(keys []string) bool { return lacking(keys) < 0 })
	}
	if at < 0 {
		return nil, fault.Inputf("%s has no column named %s; its first row is: %.200s",
			p.Path(), strings.Join(needs[lacking(Keys(p.Head[0]))], " or "), strings.Join(p.Head[0], ", "))
	}
	header := p.Head[at]
	p.Skip(at + 1)
	return header, nil
}
