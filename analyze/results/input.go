package results

import (
	"context"
	"fmt"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
)

// Input is a table that someone brings to an analysis.
type Input struct {
	Path string
	// Encoding is that of source.Options.
	Encoding string
	Columns  Columns
	// Kept says that the analysis keeps the rows in memory, which limits their number.
	Kept bool
	// Notef, if not nil, is told which columns were taken for those that are required.
	Notef func(format string, args ...any)
	// Preview is that of table.Schema.
	Preview func(header *table.Header, rows [][]string)
}

// At returns the same way of reading, for the table at path.
func (in Input) At(path string) Input {
	in.Path = path
	return in
}

// Spellings gives one name to a label that is typed in several ways: the first.
type Spellings map[string]string

// Of returns the name of a label, whatever its case, Unicode form or final full stop.
func (s Spellings) Of(label string) string {
	key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(label)), ".")
	if _, known := s[key]; !known {
		s[key] = strings.Clone(label)
	}
	return s[key]
}

// Row is a row of an Input.
type Row struct{ table.Record }

// Each calls do for each row. Each element of required lists the names that one column may have.
func (in Input) Each(ctx context.Context, required [][]string, do func(Row) error) (source.Digest, error) {
	schema := table.Schema{
		Required: required, Aliases: in.Columns.names, Kept: in.Kept, Remedy: in.Columns.remedy, Preview: in.Preview,
	}
	first := true
	digest, err := schema.Read(ctx, in.Path, source.Options{Encoding: in.Encoding}, func(r table.Record) error {
		if first {
			in.Columns.see(r.Header)
			in.noteColumns(r.Header, required)
			first = false
		}
		return do(Row{r})
	})
	// An analysis has no job file, so the remedy is a flag.
	if err != nil && strings.Contains(err.Error(), "input.encoding") {
		err = fault.Inputf("%s", strings.Replace(err.Error(), "input.encoding", "--encoding", 1))
	}
	return digest, err
}

// noteColumns says which required columns go by another name than their usual one.
func (in Input) noteColumns(header *table.Header, required [][]string) {
	var taken []string
	for _, names := range required {
		keys := table.Keys(names)
		if key := header.Keys[header.Column(keys...)]; key != keys[0] {
			taken = append(taken, fmt.Sprintf("%.40q as %s", key, keys[0]))
		}
	}
	if len(taken) > 0 && in.Notef != nil {
		in.Notef("Read %s with %s.", plain.Text(in.Path), strings.Join(taken, " and "))
	}
}

// Number returns the number under a key, or NaN if it is missing.
func (r Row) Number(key string) (float64, error) {
	cell := r.Text(key)
	if cell == "" || cell == "." { // as Stata writes a missing number
		return math.NaN(), nil
	}
	x, err := table.Number(cell)
	if err != nil || math.Abs(x) > 1e100 {
		return 0, r.Errorf(
			"%s is %q, and not a number; write it with no unit or thousands mark, or leave the cell empty", key, cell)
	}
	return x, nil
}
