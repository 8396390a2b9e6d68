package follows

import (
	"slices"
	"strconv"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// idColumns are the keys of a column of users, in a wide table or a follower list.
var idColumns = []string{
	"user", "user_id", "follower", "follower_id", "followers", "id_str", "id", "ids", "did", "users",
	"from_id", "x", "v1", "unnamed_0", "index", "index_level_0",
}

// isWide reports whether a table has a column of 0s and 1s, or of counts, for
// each account. An edge list has at most a few columns, and ids in two of them.
func isWide(head [][]string) bool {
	if len(head) < 2 || len(head[0]) < 3 && head[0][0] != "" {
		return false
	}
	sawZero, ids := false, idColumn(head)
	for _, row := range head[1:min(len(head), 200)] {
		for column, cell := range row {
			count, ok := parseCount(cell)
			if column != ids && !ok && !table.Missing(cell) {
				return len(head[0]) > 20 // with so many columns, the cell is at fault
			}
			sawZero = sawZero || column != ids && count == 0
		}
	}
	labelled := head[0][0] == "" || slices.Contains(idColumns, table.Key(head[0][0]))
	return sawZero && (labelled || len(head[1]) > 3) || len(head[0]) > 6
}

// idColumn returns the column of a wide table's users, or −1 if it has none.
func idColumn(head [][]string) int {
	keys := table.Keys(head[0])
	if last := len(keys) - 1; keys[last] == "index_level_0" { // where pandas puts its index
		return last
	}
	if keys[0] == "" || slices.Contains(idColumns, keys[0]) || distinct(head[1:], 0) == len(head)-1 && len(head) > 3 {
		return 0
	}
	if slices.ContainsFunc(head[1:], func(row []string) bool {
		_, ok := parseCount(row[0])
		return !ok && !table.Missing(row[0])
	}) {
		return 0
	}
	return -1
}

// numberedUser names a user who is known only by a row, counted from 1.
func numberedUser(row int) string { return "u" + strconv.Itoa(row) }

// readWide reads a table with a row for each user and a column for each account.
func (r *reader) readWide(p *table.Peeked) error {
	r.sawOtherShape = true
	header := p.Head[0][:table.Filled(p.Head[0])]
	if table.Filled(p.Head[1]) == len(header)+1 { // R's write.table gives row names no cell
		header = slices.Insert(slices.Clone(header), 0, "")
		p.Head[0] = header
	}
	ids := idColumn(p.Head)
	var rowNames []string
	for _, row := range p.Head[1:] {
		rowNames = append(rowNames, table.Cell(row, ids))
	}
	p.Skip(1)
	cells, err := r.newMatrixCells(rowNames, header, ids, p)
	if err != nil {
		return err
	}
	rows := 0
	return table.Each(p, func(row []string) error {
		name := table.Cell(row, ids)
		if rows++; ids < 0 {
			name = numberedUser(rows)
		}
		switch {
		case slices.Equal(row, header):
			r.Tally[model.RepeatedHeaders]++
			return nil
		case len(row) < len(header) || table.Filled(row) > len(header):
			return fault.Inputf("%s: %d cells in a table of %d columns; mend the line, and check that the file is whole",
				table.Place(p), len(row), len(header))
		case table.Missing(name):
			r.Tally[model.IncompleteRows]++
			return nil
		}
		if err := checkID(name, p); err != nil {
			return err
		}
		cells.addRow(name)
		for column, cell := range row[:len(header)] {
			if column == ids || cell == "0" {
				continue
			}
			if count, ok := parseCount(cell); ok {
				cells.add(name, column, count)
			} else if table.Missing(cell) {
				r.Tally[model.MissingCells]++
			} else {
				return fault.Inputf("%s: %q under %s is not 0, 1, TRUE, FALSE or a count; mend the cell, or delete the column if it is not an account",
					table.Place(p), cell, header[column])
			}
		}
		return nil
	})
}

// matrixCells takes the cells of any matrix with named rows and columns.
type matrixCells struct {
	*builder
	columns []string
	// accountsInRows is the unusual way round, and needs the account table to show it.
	accountsInRows bool
}

// newMatrixCells examines some or all of the rows' names, and every column's but skip.
func (r *reader) newMatrixCells(rows, columns []string, skip int, place table.Rows) (*matrixCells, error) {
	share := func(names []string) float64 { return r.knownShare(slices.Collect(slices.Chunk(names, 1)), 0) }
	m := &matrixCells{builder: r.builder, columns: columns, accountsInRows: isEvident(share(rows), share(columns))}
	for column, name := range columns {
		if column == skip {
			continue
		}
		if table.Missing(name) {
			return nil, fault.Inputf("%s: column %d has no name; give each column its account's", place.Path(), column+1)
		}
		if err := checkID(name, place); err != nil {
			return nil, err
		}
		if m.accountsInRows {
			r.addUser(name)
		} else {
			r.account(name)
		}
	}
	return m, nil
}

// addRow makes a row known even if it holds no follow.
func (m *matrixCells) addRow(name string) {
	if m.accountsInRows {
		m.account(name)
	} else {
		m.addUser(name)
	}
}

func (m *matrixCells) add(row string, column int, count uint32) {
	switch {
	case count == 0:
	case m.accountsInRows:
		m.builder.add(m.columns[column], m.account(row), count)
	default:
		m.builder.add(row, m.account(m.columns[column]), count)
	}
}
