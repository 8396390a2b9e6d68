package table

import (
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// csvFlushSize is how much text gathers before it is written.
const csvFlushSize = 1 << 18

type csvWriter struct {
	out     io.Writer // nil while rows are only prepared
	columns []Column
	column  int    // that of the next cell
	text    []byte // what has yet to be written
	scratch []byte // saves String an allocation
	err     error
	// spare holds writers whose prepared rows have been committed, for their memory.
	spare sync.Pool
}

func newCSVWriter(w io.Writer, columns []Column) *csvWriter {
	c := &csvWriter{out: w, columns: columns}
	for _, column := range columns {
		c.String(column.Name)
	}
	return c
}

// needsQuotes includes a semicolon, a tab and a bar, each of which is the delimiter to some readers.
var needsQuotes = [256]bool{',': true, '"': true, '\n': true, '\r': true, ';': true, '\t': true, '|': true}

func (c *csvWriter) Text(cell []byte) {
	if runsAsFormula(cell) {
		cell = append([]byte("'"), cell...)
	}
	if slices.ContainsFunc(cell, func(c byte) bool { return needsQuotes[c] }) {
		cell = []byte(`"` + strings.ReplaceAll(string(cell), `"`, `""`) + `"`)
	}
	c.endCell(append(c.text, cell...))
}

func (c *csvWriter) String(cell string) {
	c.scratch = append(c.scratch[:0], cell...)
	c.Text(c.scratch)
}

func (c *csvWriter) Number(x float64) {
	switch column := &c.columns[c.column]; {
	case math.IsNaN(x) || math.IsInf(x, 0):
		c.endCell(c.text)
	case column.Kind == Exact:
		c.endCell(strconv.AppendFloat(c.text, x, 'g', -1, 64))
	default:
		c.endCell(appendFixed(c.text, x, column.Decimals))
	}
}

// endCell takes the text with its newest cell.
func (c *csvWriter) endCell(text []byte) {
	c.column++
	if c.column < len(c.columns) {
		c.text = append(text, ',')
		return
	}
	c.text = append(text, '\n')
	c.column = 0
	if c.out != nil && len(c.text) >= csvFlushSize {
		c.flush()
	}
}

func (c *csvWriter) flush() {
	c.write(c.text)
	c.text = c.text[:0]
}

func (c *csvWriter) write(text []byte) {
	if c.err == nil && len(text) > 0 {
		_, c.err = c.out.Write(text)
	}
}

func (c *csvWriter) Prepare(fill func(Writer)) (commit func()) {
	rows, ok := c.spare.Get().(*csvWriter)
	if !ok {
		rows = &csvWriter{columns: c.columns}
	}
	fill(rows)
	return func() {
		c.flush()
		c.write(rows.text)
		rows.text = rows.text[:0]
		c.spare.Put(rows)
	}
}

func (c *csvWriter) Err() error { return c.err }

func (c *csvWriter) Close() error {
	c.flush()
	return c.err
}

// appendFixed is strconv's 'f' format by integer arithmetic, which is several
// times faster and never writes "-0.0000".
func appendFixed(out []byte, x float64, decimals int) []byte {
	scale := math.Pow10(decimals)
	scaled := math.Abs(x)*scale + 0.5 // so that truncation rounds
	if scaled >= 1<<52 || scale >= 1<<52 {
		return strconv.AppendFloat(out, x, 'f', decimals, 64)
	}
	if x < 0 && scaled >= 1 {
		out = append(out, '-')
	}
	whole, fraction := int64(scaled)/int64(scale), uint64(int64(scaled)%int64(scale))
	if whole < 10 { // as most are, which spares them a call
		out = append(out, '0'+byte(whole))
	} else {
		out = strconv.AppendInt(out, whole, 10)
	}
	if decimals == 0 {
		return out
	}
	out = slices.Grow(append(out, '.'), decimals)
	digits := out[len(out):][:decimals]
	for i := decimals - 1; i >= 0; i-- {
		digits[i] = '0' + byte(fraction%10)
		fraction /= 10
	}
	return out[:len(out)+decimals]
}

// ordinaryID matches the ids that start like a formula but can call nothing.
var ordinaryID = regexp.MustCompile(`^(@[\pL\pN_.@-]+|[-+]\d+)$`)

// runsAsFormula reports whether a cell needs a leading apostrophe to stay text
// in a spreadsheet. A formula that already has one gets another, so that Unguard
// can tell the two apart.
func runsAsFormula(cell []byte) bool {
	for len(cell) > 0 && cell[0] == '\'' {
		cell = cell[1:]
	}
	return len(cell) > 0 && strings.IndexByte("=+-@\t\r", cell[0]) >= 0 && !ordinaryID.Match(cell)
}

// Unguard removes the apostrophe that a Writer puts before a CSV cell which a
// spreadsheet would run as a formula.
func Unguard(cell string) string {
	if strings.HasPrefix(cell, "'") && runsAsFormula([]byte(cell)) {
		return cell[1:]
	}
	return cell
}
