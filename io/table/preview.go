package table

// previewed reads a table a few rows ahead, and shows them to a function before Next returns
// the first. An error waits until the rows before it have been returned.
type previewed struct {
	Rows
	preview func(rows [][]string)
	// rows[:size] were read ahead, and Next has returned rows[:taken].
	rows        [PreviewRows][]string
	lines       [PreviewRows]int
	size, taken int
	err         error
}

const (
	// PreviewRows is the most rows that Schema.Preview is shown at once.
	PreviewRows = 64
	// previewBytes makes them fewer if they are huge.
	previewBytes = 1 << 20
)

func (p *previewed) Next() ([]string, error) {
	if p.taken == p.size && p.err == nil {
		p.readAhead()
		p.preview(p.rows[:p.size])
	}
	if p.taken == p.size {
		return nil, p.err
	}
	p.taken++
	return p.rows[p.taken-1], nil
}

func (p *previewed) readAhead() {
	p.size, p.taken = 0, 0
	for bytes := 0; p.size < PreviewRows && bytes < previewBytes; p.size++ {
		var row []string
		row, p.err = p.Rows.Next()
		if p.err != nil {
			return
		}
		p.rows[p.size] = append(p.rows[p.size][:0], row...)
		p.lines[p.size] = p.Rows.Line()
		bytes += textSize(row)
	}
}

func (p *previewed) Line() int {
	if p.taken == 0 {
		return p.Rows.Line()
	}
	return p.lines[p.taken-1]
}
