package orchestrate

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// simulatedFile is one table of a simulation.
type simulatedFile struct {
	name    string
	columns []table.Column
	fill    func(table.Writer) error
}

// Simulate writes a simulated network to dir, with the values that generated it.
func Simulate(p model.Population, dir string, options Options) error {
	switch {
	case p.Users < 1 || p.Accounts < 2:
		return fault.Inputf("--users must be at least 1, and --accounts at least 2")
	case !(p.MeanFollows >= 0.1 && p.MeanFollows <= float64(p.Accounts)):
		return fault.Inputf("--mean-follows must be from 0.1 to the number of accounts, %d", p.Accounts)
	case !(p.InterestSD >= 0 && p.InterestSD <= 3):
		return fault.Inputf("--interest-sd must be from 0 to 3")
	case !(p.Dispersion == 0 || p.Dispersion >= 0.01 && p.Dispersion <= 1e6):
		return fault.Inputf("--dispersion must be from 0.01 to 1000000, or 0 for plain follows")
	}
	var world *model.World
	err := options.Report.Run("Simulating", 0, func(*progress.Step) error {
		world = model.Simulate(p)
		files := simulatedFiles(world)
		for _, file := range files {
			if path := filepath.Join(dir, file.name); !options.Force && file.differsFrom(path) {
				return fault.Inputf("%s exists and holds something else; choose another --out, or replace it with --force", path)
			}
		}
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
		for _, file := range files {
			if err := table.WriteFile(filepath.Join(dir, file.name), file.columns, file.fill); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		_, err = fmt.Fprint(options.Out, english.Sprintf("Wrote %d follows of %d accounts by %d users to %s, with the true values.\n",
			len(world.Follows.Edges), p.Accounts, p.Users, dir))
	}
	return err
}

// differsFrom reports whether a file stands at path with other content.
func (f simulatedFile) differsFrom(path string) bool {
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

func simulatedFiles(world *model.World) []simulatedFile {
	f, truth := world.Follows, world.Truth
	value := func(name string) table.Column { return table.Column{Name: name, Kind: table.Real, Decimals: 6} }
	rows := func(n int, row func(w table.Writer, i int)) func(table.Writer) error {
		return func(w table.Writer) error {
			for i := range n {
				row(w, i)
			}
			return nil
		}
	}
	// Follows are listed account by account, as they are when collected.
	type follower struct{ user, count uint32 }
	followers := make([][]follower, len(f.Accounts))
	for user := range f.Users.Len() {
		row := f.Row(user)
		for i, j := range row.Accounts {
			followers[j] = append(followers[j], follower{uint32(user), row.Count(i)})
		}
	}
	edgeColumns := []table.Column{{Name: "user"}, {Name: "account"}}
	if f.Counts != nil {
		edgeColumns = append(edgeColumns, table.Column{Name: "count", Kind: table.Integer})
	}
	return []simulatedFile{
		{"follows.csv", edgeColumns, rows(len(f.Accounts), func(w table.Writer, j int) {
			for _, follower := range followers[j] {
				w.Text(f.Users.Bytes(int(follower.user)))
				if w.String(f.Accounts[j]); f.Counts != nil {
					w.Number(float64(follower.count))
				}
			}
		})},
		{"accounts.csv", []table.Column{{Name: "account"}, {Name: "party"}}, rows(len(f.Accounts), func(w table.Writer, j int) {
			w.String(f.Accounts[j])
			w.String(world.Parties[j])
		})},
		{"true-accounts.csv", []table.Column{{Name: "account"}, value("phi"), value("alpha")}, rows(len(f.Accounts), func(w table.Writer, j int) {
			w.String(f.Accounts[j])
			w.Number(truth.Phi[j])
			w.Number(truth.Alpha[j])
		})},
		{"true-users.csv", []table.Column{{Name: "user"}, value("theta"), value("beta")}, rows(f.Users.Len(), func(w table.Writer, i int) {
			w.Text(f.Users.Bytes(i))
			w.Number(world.Theta[i])
			w.Number(world.Beta[i])
		})},
		{"true-parameters.csv", []table.Column{value("gamma"), value("mu_beta"), value("sigma_beta")}, rows(1, func(w table.Writer, _ int) {
			w.Number(truth.Gamma)
			w.Number(truth.MuBeta)
			w.Number(truth.SigmaBeta)
		})},
	}
}
