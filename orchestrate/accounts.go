package orchestrate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// accountTable is the accounts' table before it has estimates.
type accountTable struct {
	Rows      []model.AccountEstimate
	WithParty bool
	Details   runfolder.Details
}

// write saves the table, with the estimates in the rows of their accounts.
func (t accountTable) write(folder *runfolder.Folder, estimates []model.AccountEstimate) error {
	rows := slices.Clone(t.Rows)
	for _, e := range estimates {
		i, _ := slices.BinarySearchFunc(rows, e.Account, func(row model.AccountEstimate, name string) int { return cmp.Compare(row.Account, name) })
		if e.Followers, e.Party = rows[i].Followers, rows[i].Party; rows[i].Status == model.Unobserved {
			e.Status = model.Unobserved
		}
		rows[i] = e
	}
	return cmp.Or(folder.WriteAccounts(rows, t.WithParty), folder.WriteDetails(t.Details))
}

func (in *input) accountTable(unfitted model.Status) accountTable {
	return accountTable{in.accountRows(unfitted), in.directory.Has(accounts.PartyColumn), runfolder.DetailsOf(in.directory)}
}

// accountRows returns a row for every account of the follows and of the table,
// sorted by name, with no estimate yet.
func (in *input) accountRows(unfitted model.Status) []model.AccountEstimate {
	var rows []model.AccountEstimate
	for _, name := range slices.Sorted(maps.Keys(in.followers)) {
		row := model.NoEstimate(name, unfitted)
		row.Followers, row.Party = in.followers[name], in.directory.Value(name, accounts.PartyColumn)
		if !in.observed(name) {
			row.Status = model.Unobserved
		}
		rows = append(rows, row)
	}
	return rows
}

func estimateAccounts(saved fitdir.Saved, cfg *config.Config) []model.AccountEstimate {
	estimates := diagnostics.Accounts(saved.Fit, limits(cfg))
	if saved.Meta.Approximate {
		for j := range estimates {
			estimates[j].Status = model.Approximate
		}
	}
	return estimates
}
