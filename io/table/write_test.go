package table

import (
	"bytes"
	"strconv"
	"testing"

	"github.com/perch/perch/internal/testkit"
)

func TestPreparedRowsStandWhereTheyAreCommitted(t *testing.T) {
	const rows = 30_000 // more text than is held back
	columns := []Column{{Name: "user"}, {Name: "theta", Kind: Real, Decimals: 2}}
	run := func(n int) func(Writer) {
		return func(w Writer) {
			for i := n * rows; i < (n+1)*rows; i++ {
				w.String("a," + strconv.Itoa(i))
				w.Number(float64(i) / 7)
			}
		}
	}
	for _, format := range []Format{CSVFormat, ParquetFormat} {
		var want, got bytes.Buffer
		w := NewWriter(&want, format, columns)
		for n := range 3 {
			run(n)(w)
		}
		testkit.Must(t, w.Close())

		w = NewWriter(&got, format, columns)
		last, first := w.Prepare(run(2)), w.Prepare(run(0))
		first()
		run(1)(w)
		last()
		testkit.Must(t, w.Close())
		if !bytes.Equal(got.Bytes(), want.Bytes()) {
			t.Errorf("%s: prepared rows gave another table", format)
		}
	}
}
