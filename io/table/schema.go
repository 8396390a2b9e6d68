package table

import (
	"context"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
)

// Schema says what a reader needs of a table with a header.
type Schema struct {
	// Each element of Required lists the names that one column may have. The header is the
	// first row that has all those columns.
	Required [][]string
	// Aliases gives, by a column's usual key, the name that the user says it has.
	Aliases map[string]string
	// Remedy, if not nil, says what to do about a required column that is absent, given its first name.
	Remedy func(name string) string
	// Kept says that the reader keeps the rows in memory, which limits their number. Every
	// row of such a table counts, so a spreadsheet's row of sums is passed over.
	Kept bool
	// OnTotal, if not nil, is called for that row.
	OnTotal func()
	// Preview, if not nil, is shown each few dozen rows before the reader is given the first of
	// them, so that it can fetch from memory at one go what it will need for them.
	Preview func(header *Header, rows [][]string)
}

// ReadRecords calls do for each row of the table at path, which must have the required columns.
func ReadRecords(
	ctx context.Context, path string, options source.Options, required [][]string, do func(Record) error,
) (source.Digest, error) {
	return Schema{Required: required}.Read(ctx, path, options, do)
}

// Read calls do for each row of the table at path, which is a file or a Parquet folder.
func (s Schema) Read(
	ctx context.Context, path string, options source.Options, do func(Record) error,
) (source.Digest, error) {
	paths, err := filesOf(path)
	if err != nil {
		return source.Digest{}, err
	}
	reader := &recordReader{Schema: s, do: do}
	digests := make([]source.Digest, len(paths))
	for i, part := range paths {
		digests[i], err = source.Read(ctx, part, options, func(file *source.File) error {
			return Read(file, reader.read)
		})
		if err != nil {
			return source.Digest{}, err
		}
	}
	return source.Combine(path, digests), nil
}

// recordReader reads the files of one table.
type recordReader struct {
	Schema
	do   func(Record) error
	keys []string // of the files so far
	size keptSize
	sums columnSums
}

func (r *recordReader) read(rows Rows) error {
	p, err := Peek(rows, 0)
	if err != nil {
		return err
	}
	names, err := r.skipToHeader(p)
	if err != nil {
		return err
	}
	header := newHeader(Keys(withRowNames(names, p.Head)), r.Aliases)
	if r.keys != nil && !slices.Equal(r.keys, header.Keys) {
		return fault.Inputf("%s has other columns than the files before it; give a folder of one table", p.Path())
	}
	r.keys = header.Keys
	width := len(header.Keys)
	r.sums = make(columnSums, width)
	var body Rows = p
	if r.Preview != nil {
		body = &previewed{Rows: p, preview: func(rows [][]string) { r.Preview(&header, rows) }}
	}
	record := Record{Header: &header, Cells: make([]string, width), rows: body, ids: make([]IDColumn, width)}
	err = Each(body, func(row []string) error {
		if Filled(row) > width {
			return Errorf(body, "%d cells under %d column names; put quotes round a cell that holds the delimiter",
				Filled(row), width)
		}
		if slices.Equal(row, names) { // files that were joined repeat it
			return nil
		}
		copied := copy(record.Cells, row)
		clear(record.Cells[copied:])
		return r.take(record)
	})
	for column := 0; column < width && err == nil; column++ {
		err = record.ids[column].Finish(p.Path())
	}
	return err
}

func (r *recordReader) take(record Record) error {
	if !r.Kept {
		return r.do(record)
	}
	if err := r.size.add(record.Cells, record.rows); err != nil {
		return err
	}
	if r.sums.isTotal(record.Cells) {
		if r.OnTotal != nil {
			r.OnTotal()
		}
		return nil
	}
	r.sums.add(record.Cells)
	return r.do(record)
}

// withRowNames adds the cell that R's write.table leaves out of the header, above the
// numbers that it gives the rows.
func withRowNames(header []string, body [][]string) []string {
	if HasRowNumbers(header, body) {
		return append([]string{""}, header...)
	}
	return header
}

// HasRowNumbers reports whether every row starts with a number that has no cell in the header.
func HasRowNumbers(header []string, body [][]string) bool {
	return len(body) > 0 && !slices.ContainsFunc(body, func(row []string) bool {
		return Filled(row) != len(header)+1 || !IsDigits(row[0])
	})
}

// firstAbsent returns the names of the first required column that a row lacks, or nil.
func (s Schema) firstAbsent(keys []string) []string {
	header := newHeader(keys, s.Aliases)
	for _, names := range s.Required {
		if !header.Has(Keys(names)...) {
			return names
		}
	}
	return nil
}

func (s Schema) skipToHeader(p *Peeked) ([]string, error) {
	if len(p.Head) == 0 {
		return nil, fault.Inputf("%s is empty", p.Path())
	}
	// A title may be one word that names a column, so a header of several comes first.
	at := p.FindHeader(func(keys []string) bool { return Filled(keys) > 1 && s.firstAbsent(keys) == nil })
	if at < 0 {
		at = p.FindHeader(func(keys []string) bool { return s.firstAbsent(keys) == nil })
	}
	if at < 0 {
		return nil, s.noHeader(p)
	}
	header := p.Head[at]
	p.Skip(at + 1)
	return header, nil
}

func (s Schema) noHeader(p *Peeked) error {
	const mostNames = 4
	first := p.Head[0]
	if strings.HasPrefix(first[0], "{") {
		return fault.Inputf("%s is JSON, which perch reads only as pages of follows; export the table as CSV", p.Path())
	}
	names := s.firstAbsent(Keys(first))
	remedy := ""
	if s.Remedy != nil {
		remedy = "; " + s.Remedy(names[0])
	}
	return fault.Inputf("%s has no column named %s; its first row is: %.200s%s",
		p.Path(), strings.Join(names[:min(len(names), mostNames)], " or "), strings.Join(first, ", "), remedy)
}
