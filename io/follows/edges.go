package follows

import (
	"strings"

	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// readEdges reads a table with a row for each follow.
func (r *reader) readEdges(p *table.Peeked) error {
	r.sawOtherShape = true
	l, err := r.edgeLayout(p)
	if err != nil {
		return err
	}
	r.takeAs(l.String())
	if l.header != nil {
		p.Skip(1)
	}
	cleanAccount := "" // the last cell that needed no cleaning, which in most files repeats
	return table.Each(p, func(row []string) error {
		user, account := table.Cell(row, l.user), table.Cell(row, l.account)
		switch {
		case len(row) > l.width && table.Filled(row) > l.width:
			return table.Errorf(p,
				"%d cells in a table of %d columns; put quotes round a cell that holds the delimiter",
				table.Filled(row), l.width)
		case len(row) <= max(l.user, l.account) && !isComment(row[0]):
			return table.Errorf(p,
				"%q is not a user and an account; mend or delete the line, and check that the file is whole",
				strings.Join(row, " "))
		case l.header != nil &&
			strings.EqualFold(user, l.header[l.user]) && strings.EqualFold(account, l.header[l.account]):
			r.Tally[model.RepeatedHeaders]++
			return nil
		}
		user, err := r.cleanID(r.unprefix(user, l.fromRtweet), &r.file.users, p)
		if err != nil {
			return err
		}
		if cell := account; cell != cleanAccount {
			account, err = r.cleanID(r.unprefix(cell, l.fromRtweet), &r.file.accounts, p)
			if err != nil {
				return err
			}
			if account == cell {
				cleanAccount = cell
			}
		}
		if table.Missing(user) || table.Missing(account) {
			r.addIncomplete(user, account)
			return nil
		}
		count, ok := uint32(1), true
		cell := table.Cell(row, l.count)
		if !table.Missing(cell) {
			count, ok = table.Count(cell)
		}
		if !ok {
			return table.Errorf(p,
				"%q in column %d is not a whole number of 0 or more; "+
					"mend it, or rename the column if it is not a count", cell, l.count+1)
		}
		if count == 0 {
			r.Tally[model.ZeroCounts]++
		}
		r.add(user, r.account(account), count)
		return nil
	})
}

// addIncomplete keeps the one name of an incomplete row, so that it gets a row of output.
func (r *reader) addIncomplete(user, account string) {
	r.Tally[model.IncompleteRows]++
	if !table.Missing(user) && !isComment(user) {
		r.addUser(user)
	}
	if !table.Missing(account) {
		r.account(account)
	}
}

// unprefix removes the x that rtweet puts before an id to keep it from Excel.
func (r *reader) unprefix(id string, fromRtweet bool) string {
	if fromRtweet && strings.HasPrefix(id, "x") && table.IsDigits(id[1:]) {
		r.Tally[model.PrefixedIDs]++
		return id[1:]
	}
	return id
}
