package table

// Record is a row under a header.
type Record struct {
	*Header
	// Cells has a cell for each column.
	Cells []string
	rows  Rows
	// ids has a check for each column, of which ID uses those that it reads.
	ids []IDColumn
}

// Cell returns the cell under a key, or "" if there is no such column.
func (r Record) Cell(key string) string { return Cell(r.Cells, r.Column(key)) }

// Text returns the cell under the first of the keys that is a column, or "" if it
// is missing.
func (r Record) Text(keys ...string) string { return r.TextAt(r.Column(keys...)) }

// TextAt is Text for the column with that index, which may be −1.
func (r Record) TextAt(column int) string { return Unguard(present(Cell(r.Cells, column))) }

// ID is Text for an id, which it refuses if a spreadsheet has rounded it.
func (r Record) ID(keys ...string) (string, error) { return r.IDAt(r.Column(keys...)) }

// IDAt is ID for the column with that index, which may be −1.
func (r Record) IDAt(column int) (string, error) {
	id := r.TextAt(column)
	if id == "" {
		return "", nil
	}
	return id, r.ids[column].Check(id, r.rows)
}

// Errorf returns an input error at the record's line.
func (r Record) Errorf(format string, args ...any) error { return Errorf(r.rows, format, args...) }
