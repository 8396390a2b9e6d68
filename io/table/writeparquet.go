package table

import (
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"
)

const (
	parquetBatchRows = 1 << 12
	// A row group is held in memory, so a wide table gets shorter ones.
	parquetGroupRows, parquetGroupCells = 1 << 20, 1 << 24
)

// parquetWriter gathers a batch of each column, since Parquet is written by column.
type parquetWriter struct {
	out     *parquet.GenericWriter[any]
	columns []Column
	batch   [][]parquet.Value
	text    []byte // holds the batch's strings
	column  int
	rows    int // in this row group
	err     error
}

func newParquetWriter(w io.Writer, columns []Column) *parquetWriter {
	// A struct is the one form of schema whose columns keep their order.
	fields := make([]reflect.StructField, len(columns))
	for i, column := range columns {
		var kind reflect.Type
		switch column.Kind {
		case Text:
			kind = reflect.TypeFor[string]()
		case Integer:
			kind = reflect.TypeFor[int32]()
		default:
			kind = reflect.TypeFor[*float64]() // a pointer makes the column nullable
		}
		tag := "parquet:" + strconv.Quote(column.Name)
		fields[i] = reflect.StructField{Name: "Column" + strconv.Itoa(i), Type: kind, Tag: reflect.StructTag(tag)}
	}
	schema := parquet.SchemaOf(reflect.New(reflect.StructOf(fields)).Interface())
	// Snappy, plain strings and version 1 pages are what every reader supports.
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("perch", schema), parquet.Compression(&parquet.Snappy),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.DataPageVersion(1))
	return &parquetWriter{out: out, columns: columns, batch: make([][]parquet.Value, len(columns))}
}

func (p *parquetWriter) Text(cell []byte) {
	p.text = append(p.text, cell...)
	p.endCell(parquet.ByteArrayValue(p.text[len(p.text)-len(cell):]), 0)
}

func (p *parquetWriter) String(cell string) { p.Text([]byte(cell)) }

func (p *parquetWriter) Number(x float64) {
	switch column := &p.columns[p.column]; {
	case column.Kind == Integer:
		p.endCell(parquet.Int32Value(int32(x)), 0)
	case math.IsNaN(x) || math.IsInf(x, 0):
		p.endCell(parquet.NullValue(), 0)
	case column.Kind == Exact:
		p.endCell(parquet.DoubleValue(x), 1)
	default:
		unit := math.Pow10(column.Decimals)
		p.endCell(parquet.DoubleValue(math.Round(x*unit)/unit), 1)
	}
}

// endCell adds a cell to the batch. Parquet's definition level is 1 for a value
// in a nullable column, and otherwise 0.
func (p *parquetWriter) endCell(value parquet.Value, definitionLevel int) {
	p.batch[p.column] = append(p.batch[p.column], value.Level(0, definitionLevel, p.column))
	p.column++
	if p.column < len(p.columns) {
		return
	}
	p.column = 0
	p.rows++
	if p.rows%parquetBatchRows != 0 {
		return
	}
	p.writeBatch()
	if p.err == nil && (p.rows == parquetGroupRows || p.rows*len(p.columns) >= parquetGroupCells) {
		p.rows = 0
		p.err = p.out.Flush()
	}
}

func (p *parquetWriter) writeBatch() {
	for i, column := range p.out.ColumnWriters() {
		if p.err == nil && len(p.batch[i]) > 0 {
			_, p.err = column.WriteRowValues(p.batch[i])
		}
		p.batch[i] = p.batch[i][:0]
	}
	p.text = p.text[:0]
}

// Prepare can do nothing apart, since a column's pages run through all rows.
func (p *parquetWriter) Prepare(fill func(Writer)) (commit func()) { return func() { fill(p) } }

func (p *parquetWriter) Err() error { return p.err }

func (p *parquetWriter) Close() error {
	p.writeBatch()
	if p.err != nil {
		return p.err
	}
	return p.out.Close()
}
