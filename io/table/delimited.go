package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"unicode"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
)

// delimited reads text whose cells are parted by commas, semicolons, tabs, bars
// or spaces.
type delimited struct {
	csv   *csv.Reader
	path  string
	input *meter
}

// NewDelimited returns the rows of a text file, whichever delimiter it has.
func NewDelimited(text *source.Text) Rows {
	head, _ := text.Peek(text.Size()) // Next meets the same error
	if last := bytes.LastIndexByte(head, '\n'); last > 0 && len(head) == text.Size() {
		head = head[:last] // the rest is part of a line
	}
	d := &delimited{path: text.Path, input: &meter{Reader: text}}
	d.csv = newCSVReader(d.input, sniff(head))
	// The reader need trim only where a quote may stand behind padding.
	if d.csv.Comma != ' ' && !bytes.ContainsAny(head, `" `) {
		d.csv.TrimLeadingSpace = false
	}
	return d
}

func newCSVReader(r io.Reader, delimiter rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = delimiter, -1, true
	reader.TrimLeadingSpace = delimiter != '\t' // it would swallow empty cells
	return reader
}

// sniff returns the delimiter that cuts the most rows into equally many cells.
// A comma loses ties, since it may be a decimal one.
func sniff(head []byte) rune {
	best, bestRows := ',', 0
	for _, delimiter := range "\t;,| " {
		if delimiter == ' ' && bestRows > 0 {
			break
		}
		reader, rowsByWidth, rows := newCSVReader(bytes.NewReader(head), delimiter), map[int]int{}, 0
		for ; rows < 200; rows++ {
			row, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			if err == nil && !strings.HasPrefix(row[0], "#") {
				rowsByWidth[len(row)]++
			}
		}
		for width, n := range rowsByWidth {
			// One stray mark in a list of single ids makes no table of it.
			if width > 1 && n > bestRows && (n > rows/4 || rows < 8) && (delimiter != ' ' || spacedThroughout(rowsByWidth)) {
				best, bestRows = delimiter, n
			}
		}
	}
	return best
}

// spacedThroughout tells a table parted by spaces from one column of names that
// hold spaces, whose header has none.
func spacedThroughout(rowsByWidth map[int]int) bool { return rowsByWidth[1] == 0 }

func (d *delimited) Path() string { return d.path }

func (d *delimited) Line() int {
	if d.input.rows == 0 {
		return 0
	}
	line, _ := d.csv.FieldPos(0)
	return line
}

func (d *delimited) Next() ([]string, error) {
	for {
		row, err := d.csv.Read()
		if err != nil {
			return nil, d.explain(err)
		}
		d.input.rows++
		d.input.sinceRow = 0
		for i, cell := range row {
			row[i] = trim(cell)
		}
		if Filled(row) > 0 {
			return row, nil
		}
	}
}

func (d *delimited) explain(err error) error {
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		// A reader's failure within a quoted cell is the cause, not the quote.
		if d.input.err != nil && !errors.Is(d.input.err, io.EOF) {
			return d.explain(d.input.err)
		}
		return fault.Inputf("%s:%d: a quotation mark is out of place or never closed; "+
			"put the whole cell in quotes and double any quote inside it", d.path, parse.StartLine)
	}
	if errors.Is(err, errLongRow) {
		return fault.Inputf("%s:%d: a quoted cell runs past the limit of %d MiB; look for a quote that is never closed",
			d.path, d.Line(), source.MaxLine>>20)
	}
	return err
}

// trim removes padding, and the byte order marks of files joined with cat.
func trim(cell string) string {
	if cell == "" || isPlain(cell[0]) && isPlain(cell[len(cell)-1]) {
		return cell
	}
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' })
}

func isPlain(b byte) bool { return b > ' ' && b < 0x80 }

var errLongRow = errors.New("row too long")

// meter stops an unclosed quote from taking the rest of a file into memory.
type meter struct {
	io.Reader
	rows, sinceRow int
	err            error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.sinceRow > 2*source.MaxLine {
		m.err = errLongRow
		return 0, m.err
	}
	n, m.err = m.Reader.Read(p)
	m.sinceRow += n
	return n, m.err
}
