// Package simulation writes a simulated network as the tables that a job reads, with the
// values that generated it.
package simulation

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// Write saves a world in dir. It replaces no file that holds something else, unless forced.
func Write(ctx context.Context, dir string, world *simulate.World, force bool) error {
	files := filesOf(world)
	for _, f := range files {
		if path := filepath.Join(dir, f.name); !force && f.differsFrom(path) {
			return fault.Inputf("%s exists and holds something else; "+
				"choose another --out, or replace it with --force", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if err := table.WriteFile(filepath.Join(dir, f.name), f.columns, f.fill); err != nil {
			return err
		}
	}
	return nil
}

// file is one table, which writes an item at a time.
type file struct {
	name    string
	columns []table.Column
	items   int
	write   func(w table.Writer, item int)
}

func (f file) fill(w table.Writer) error {
	for item := range f.items {
		f.write(w, item)
	}
	return nil
}

// differsFrom reports whether a file stands at path with other content.
func (f file) differsFrom(path string) bool {
	existing, err := os.Open(path)
	if err != nil {
		return !os.IsNotExist(err)
	}
	defer existing.Close()
	old, fresh := sha256.New(), sha256.New()
	w := table.NewWriter(fresh, table.CSVFormat, f.columns)
	_, err = io.Copy(old, existing)
	return err != nil || f.fill(w) != nil || w.Close() != nil || !bytes.Equal(old.Sum(nil), fresh.Sum(nil))
}

const decimals = 6

func filesOf(world *simulate.World) []file {
	f, truth := world.Follows, &world.Truth
	roster := []table.Column{{Name: "account"}, {Name: "party"}}
	scalars := slices.Concat(model.SharedScalars, model.ThetaPriorScalars(world.Family))
	var parameters []table.Column
	for _, s := range scalars {
		parameters = append(parameters, table.Reals(decimals, s.Name)...)
	}
	return []file{
		followsFile(f),
		{"accounts.csv", roster, len(f.Accounts), func(w table.Writer, j int) {
			w.String(f.Accounts[j])
			w.String(world.Parties[j])
		}},
		truthFile("true-accounts.csv", "account", func(w table.Writer, j int) { w.String(f.Accounts[j]) },
			vector{"phi", truth.Phi}, vector{"alpha", truth.Alpha}, vector{"phi2", truth.Phi2}),
		truthFile("true-users.csv", "user", func(w table.Writer, i int) { w.Text(f.Users.Bytes(i)) },
			vector{"theta", world.Theta}, vector{"beta", world.Beta}, vector{"theta2", world.Theta2}),
		{"true-parameters.csv", parameters, len(scalars), func(w table.Writer, i int) {
			w.Number(*scalars[i].Of(truth))
		}},
	}
}

// vector is a column of true values, which is nil if the world has no such.
type vector struct {
	name   string
	values []float64
}

func truthFile(name, key string, writeKey func(table.Writer, int), vectors ...vector) file {
	vectors = slices.DeleteFunc(vectors, func(v vector) bool { return v.values == nil })
	columns := []table.Column{{Name: key}}
	for _, v := range vectors {
		columns = append(columns, table.Reals(decimals, v.name)...)
	}
	return file{name, columns, len(vectors[0].values), func(w table.Writer, i int) {
		writeKey(w, i)
		for _, v := range vectors {
			w.Number(v.values[i])
		}
	}}
}

// followsFile lists the follows account by account, as they are when collected.
func followsFile(f *model.Follows) file {
	type follower struct{ user, count uint32 }
	followers := make([][]follower, len(f.Accounts))
	for user := range f.Len() {
		row := f.Row(user)
		for i, j := range row.Accounts {
			followers[j] = append(followers[j], follower{uint32(user), row.Count(i)})
		}
	}
	columns := []table.Column{{Name: "user"}, {Name: "account"}}
	if f.Counts != nil {
		columns = append(columns, table.Column{Name: "count", Kind: table.Integer})
	}
	return file{"follows.csv", columns, len(f.Accounts), func(w table.Writer, j int) {
		for _, follower := range followers[j] {
			w.Text(f.Users.Bytes(int(follower.user)))
			w.String(f.Accounts[j])
			if f.Counts != nil {
				w.Number(float64(follower.count))
			}
		}
	}}
}
