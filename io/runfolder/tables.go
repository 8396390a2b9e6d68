package runfolder

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// decimals is far finer than any Monte Carlo error here.
const decimals = 4

var (
	mixingColumns = append(table.Reals(3, "rhat"), table.Reals(0, "ess")...)
	statusColumn  = []table.Column{{Name: "status"}}

	parameterColumns = slices.Concat(
		[]table.Column{{Name: "parameter"}}, table.Reals(decimals, "mean", "sd", "lo", "hi"),
		mixingColumns, table.Reals(0, "ess_tail"))
)

// estimateColumns returns those of a position's mean, sd and interval.
func estimateColumns(name string) []table.Column {
	return table.Reals(decimals, name, name+"_sd", name+"_lo", name+"_hi")
}

// AccountTable has a row for every account of the input, sorted by name.
type AccountTable struct {
	Rows []model.AccountEstimate
	// WithParty says that the input's account table has parties.
	WithParty bool
	// Details holds that table's cells, by account and then by column, for analyses that
	// have only the folder.
	Details map[string]map[string]string
}

func accountColumns(withParty, inPlane bool) []table.Column {
	columns := slices.Concat([]table.Column{{Name: "account"}, {Name: "followers", Kind: table.Integer}},
		estimateColumns("phi"), table.Reals(decimals, "alpha", "alpha_sd"), mixingColumns, statusColumn)
	if withParty {
		columns = append(columns, table.Column{Name: "party"})
	}
	if inPlane {
		columns = append(columns, estimateColumns("phi2")...)
	}
	return columns
}

// With returns the table with the estimates in their accounts' rows. They are rounded as
// the file has them, so that a report is the same whether or not it is made from the file.
func (t AccountTable) With(estimates []model.AccountEstimate) AccountTable {
	t.Rows = slices.Clone(t.Rows)
	for _, e := range estimates {
		i, _ := slices.BinarySearchFunc(t.Rows, e.Account, func(row model.AccountEstimate, name string) int {
			return cmp.Compare(row.Account, name)
		})
		e.Followers, e.Party = t.Rows[i].Followers, t.Rows[i].Party
		if t.Rows[i].Status == model.Unobserved {
			e.Status = model.Unobserved
		}
		for _, x := range []*float64{
			&e.Phi, &e.PhiSD, &e.PhiLo, &e.PhiHi, &e.Alpha, &e.AlphaSD, &e.Phi2, &e.Phi2SD, &e.Phi2Lo, &e.Phi2Hi,
		} {
			*x = scalar.Round(*x, decimals)
		}
		e.Rhat, e.ESS = scalar.Round(e.Rhat, mixingColumns[0].Decimals), scalar.Round(e.ESS, mixingColumns[1].Decimals)
		t.Rows[i] = e
	}
	return t
}

// WriteAccounts saves the accounts' table.
func (f *Folder) WriteAccounts(t AccountTable) error {
	columns := accountColumns(t.WithParty, slices.ContainsFunc(t.Rows, model.AccountEstimate.InPlane))
	// Where users follow each other, the accounts that were not fitted are private people.
	if err := table.WriteStructs(atomicfile.Private, f.Path(AccountsFile), columns, t.Rows); err != nil {
		return err
	}
	return atomicfile.WriteJSON(f.Path(DetailsFile), t.Details)
}

// ReadAccounts reads a folder's table of accounts.
func ReadAccounts(ctx context.Context, dir string) (t AccountTable, err error) {
	all := accountColumns(true, true)
	t.Rows, err = table.ReadStructs[model.AccountEstimate](ctx, filepath.Join(dir, AccountsFile), all,
		"restore the file, or run the job again", "account", "phi")
	if err != nil {
		return t, err
	}
	return t, ReadJSON(dir, DetailsFile, &t.Details)
}

// WriteParameters saves the table of the model's other parameters.
func (f *Folder) WriteParameters(parameters []model.Parameter) error {
	type row struct {
		Parameter string  `csv:"parameter"`
		Mean      float64 `csv:"mean"`
		SD        float64 `csv:"sd"`
		Lo        float64 `csv:"lo"`
		Hi        float64 `csv:"hi"`
		diagnostics.Mixing
	}
	var rows []row
	for _, p := range parameters {
		s := diagnostics.Describe(slices.Clone(p.Draws))
		rows = append(rows, row{p.Label, s.Mean, s.SD, s.Lo, s.Hi, p.Mixing})
	}
	return table.WriteStructs(atomicfile.Public, f.Path(ParametersFile), parameterColumns, rows)
}

// ReadJSON decodes one of a folder's files. If there is none, into stays as it is.
func ReadJSON(dir, name string, into any) error {
	path := filepath.Join(dir, name)
	text, err := os.ReadFile(path)
	if os.IsNotExist(err) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fault.Inputf("%s is damaged (%w); delete it, and run the command that made it again", path, err)
	}
	return nil
}
