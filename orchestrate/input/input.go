// Package input reads a job's follows and its account table.
package input

import (
	"context"
	"maps"
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/follows"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// Data is a job's input, with what was noticed in reading it.
type Data struct {
	*follows.Network
	Directory *accounts.Directory
	Tally     model.Tally
	// followers has a count for every account of the follows and of the directory.
	followers map[string]int
}

// Read reads the account table and the follows. known are the accounts of a saved fit,
// whose names the data's then take.
func Read(
	ctx context.Context, cfg *config.Config, family model.Family, known []model.Account, report *progress.Reporter,
) (*Data, error) {
	in := cfg.Input
	files, err := findFollows(cfg)
	if err != nil {
		return nil, err
	}

	d := &Data{Directory: accounts.NewDirectory(known), Tally: model.Tally{}, followers: map[string]int{}}
	tableDigest, err := d.Directory.AddTable(ctx, in.AccountTable(), d.Tally)
	if err != nil {
		return nil, err
	}
	err = report.Run("Reading follows", files.Bytes, func(step *progress.Step) error {
		d.Network, err = follows.Read(ctx, files, follows.Options{
			Options:    source.Options{Encoding: in.Encoding, OnRead: step.Add},
			UserColumn: in.UserColumn, AccountColumn: in.AccountColumn, CountColumn: in.CountColumn,
			Object: in.Object, Directory: d.Directory, Tally: d.Tally,
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, reading := range d.Readings {
		report.Notef("%s", plain.Text(reading.String()))
	}
	if err := d.checkTableMatches(); err != nil {
		return nil, err
	}
	d.Digests = append(d.Digests, tableDigest...)
	if !family.Counted() {
		d.Counts = nil
	}
	for _, entry := range d.Directory.Entries {
		d.followers[entry.Name] = 0
	}
	for j, n := range d.Followers() {
		d.followers[d.Accounts[j]] = n
	}
	return d, nil
}

// checkTableMatches refuses an account table that describes none of the accounts in the follows.
func (d *Data) checkTableMatches() error {
	hasRow := func(entry accounts.Entry) bool { return entry.Cells != nil }
	first := slices.IndexFunc(d.Directory.Entries, hasRow)
	if first < 0 { // there is no table
		return nil
	}
	for _, name := range d.Accounts {
		if entry, ok := d.Directory.Find(name); ok && hasRow(*entry) {
			return nil
		}
	}
	followers := d.Followers()
	mostFollowed := d.Accounts[slices.Index(followers, slices.Max(followers))]
	return fault.Inputf("input.accounts: %s matches no account in the follows: it has %.60q, and they have %.60q; "+
		"give it a column that names accounts as the follows do (input.handle_column, input.id_column), "+
		"or check that users and accounts are not swapped (input.user_column)",
		d.Directory.Path, d.Directory.Entries[first].Name, mostFollowed)
}

// Observed reports whether an account's followers were looked for. If not, its
// having none says nothing about the users.
func (d *Data) Observed(account string) bool {
	return d.followers[account] > 0 || !d.ByAccount && !slices.Contains(d.Unobserved, account)
}

// ObservedIn returns Observed for a fit's accounts, for which a twin may stand in.
func (d *Data) ObservedIn(fit *model.Fit) func(model.Account) bool {
	return func(a model.Account) bool {
		return d.Observed(a.Name) || slices.ContainsFunc(fit.Twins, func(twin model.Twin) bool {
			return twin.Of == a.Name && d.Observed(twin.Name)
		})
	}
}

// AccountTable returns the table of results before it has estimates. unfitted is the
// status of an account that will get none.
func (d *Data) AccountTable(unfitted model.Status) runfolder.AccountTable {
	t := runfolder.AccountTable{WithParty: d.Directory.Has(accounts.PartyColumn), Details: d.Directory.Cells()}
	for _, name := range slices.Sorted(maps.Keys(d.followers)) {
		row := model.NoEstimate(name, unfitted)
		row.Followers, row.Party = d.followers[name], d.Directory.Value(name, accounts.PartyColumn)
		if !d.Observed(name) {
			row.Status = model.Unobserved
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
