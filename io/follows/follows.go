// Package follows reads who follows whom, in any of the shapes that researchers
// have it, into one sparse matrix. Every shape feeds the same builder, and the
// result does not depend on the order of rows or files.
package follows

import (
	"context"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/rdata"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Options say how to read.
type Options struct {
	source.Options
	// UserColumn and AccountColumn name an edge list's columns, or number them
	// from 1. Either may be empty.
	UserColumn, AccountColumn string
	// Object picks one of an R file's objects.
	Object string
	// Directory gives accounts their names, and shows which column holds them.
	Directory *accounts.Directory
	// Tally counts what is dropped or merged.
	Tally model.Tally
}

// Network is what was read.
type Network struct {
	// Follows has its users sorted by id, and its accounts by their folded names.
	*model.Follows
	// Unobserved names the accounts whose follower lists were empty.
	Unobserved []string
	// ByAccount says that the input was follower lists only, so that an account
	// with no list was not observed, and not merely unpopular.
	ByAccount bool
	Digests   []source.Digest
}

// reader reads files into a builder.
type reader struct {
	Options
	*builder
	// lists holds the accounts that have a follower list of their own.
	lists map[string]bool
	// sawOtherShape says that some follows came from anything but such a list.
	sawOtherShape bool
}

// Read reads the files into one network.
func Read(ctx context.Context, files Files, options Options) (*Network, error) {
	r := &reader{Options: options, builder: newBuilder(), lists: map[string]bool{}}
	network := &Network{}
	for _, file := range files.List {
		digest, err := r.readFile(ctx, file)
		if err != nil {
			_ = r.stop() // the reading error comes first
			return nil, err
		}
		network.Digests = append(network.Digests, digest)
	}
	if err := r.stop(); err != nil {
		return nil, err
	}
	r.Tally.Add(model.IgnoredFiles, files.Ignored)

	columns := r.nameAccounts(r.Directory, r.Tally)
	var err error
	if network.Follows, err = r.matrix(ctx, columns, r.Tally); err != nil {
		return nil, err
	}
	if len(network.Edges) == 0 && len(r.lists) > 0 {
		return nil, fault.Inputf("every follower list in %s is empty; finish collecting them first", files)
	} else if len(network.Edges) == 0 {
		return nil, fault.Inputf("%s holds no follows; it should have a row for each, under the header user,account", files)
	}
	followers := network.Followers()
	for raw, name := range r.accountNames {
		if j := columns.ofRaw[raw]; r.lists[name] && followers[j] == 0 {
			network.Unobserved = append(network.Unobserved, network.Accounts[j])
			followers[j] = -1 // counted
		}
	}
	network.ByAccount = !r.sawOtherShape
	return network, nil
}

func (r *reader) readFile(ctx context.Context, file File) (source.Digest, error) {
	f, err := source.Open(ctx, file.Path, r.Options.Options)
	if err != nil {
		return source.Digest{}, err
	}
	defer f.Close()
	switch {
	case rdata.IsR(f) || isRName(file.Path):
		err = r.readR(f, file)
	case isJSONName(file.Path) || f.StartsWith(`{"`):
		err = r.readPages(f)
	default:
		err = table.Read(f, func(rows table.Rows) error { return r.readTable(rows, file) })
	}
	if err != nil {
		return source.Digest{}, err
	}
	return f.Digest()
}

// readTable tells the shapes of table apart by their first rows.
func (r *reader) readTable(rows table.Rows, file File) error {
	const cells = 200_000
	p, err := table.Peek(rows, cells)
	if err != nil {
		return err
	}
	if len(p.Head) == 0 && !file.OneOfMany {
		return nil
	}
	if header := p.FindHeader(r.namesEdgeColumns); header >= 0 {
		r.skipTitle(p, header)
		return r.readEdges(p)
	}
	if file.OneOfMany {
		if column, header, ok := listLayout(p); ok {
			return r.readList(p, column, header, file.account())
		}
	}
	r.skipTitle(p, titleRows(p.Head))
	switch {
	case table.Filled(p.Head[0]) < 2:
		return fault.Inputf("%s has one column, and an edge list needs two: user,account. "+
			"If it is one account's follower list, give the folder that holds the lists", p.Path())
	case isWide(p.Head):
		return r.readWide(p)
	default:
		return r.readEdges(p)
	}
}

// titleRows counts the leading rows that are comments or hold a single cell.
func titleRows(head [][]string) int {
	for i, row := range head {
		if table.Filled(row) > 1 && !strings.HasPrefix(row[0], "#") {
			return i
		}
	}
	return 0
}

func (r *reader) skipTitle(p *table.Peeked, rows int) {
	p.Skip(rows)
	r.Tally.Add(model.TitleRows, rows)
}

// checkID refuses what cannot be an id.
func checkID(id string, rows table.Rows) error {
	if table.InExponentForm(id) {
		return fault.Inputf("%s: %s", table.Place(rows), table.DamagedID(id))
	}
	if strings.IndexByte(id, '\n') >= 0 {
		return fault.Inputf("%s: an id runs over several lines; look for a quotation mark that is out of place", table.Place(rows))
	}
	return nil
}
