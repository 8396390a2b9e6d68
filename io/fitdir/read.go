package fitdir

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/families"
)

// Locate returns the fit's own folder, given that or a run folder that holds it.
func Locate(dir string) (string, error) {
	for _, candidate := range []string{dir, filepath.Join(dir, "fit")} {
		if _, err := os.Stat(filepath.Join(candidate, metaFile)); err == nil {
			return candidate, nil
		}
	}
	return "", fault.Inputf("%s holds no fit (there is no %s); make one with \"perch fit\" or \"perch import\"",
		dir, metaFile)
}

// Read loads the fit in dir, or in the run folder dir.
func Read(ctx context.Context, dir string) (*model.Fit, error) {
	dir, err := Locate(dir)
	if err != nil {
		return nil, err
	}
	m, err := readMeta(ctx, filepath.Join(dir, metaFile))
	if err != nil {
		return nil, err
	}
	fit := &model.Fit{Family: families.ByName[m.Family], Provenance: m.Provenance}
	fit.Accounts, err = readAccounts(ctx, filepath.Join(dir, accountsFile))
	if err != nil {
		return nil, err
	}
	fit.Draws, err = readDraws(ctx, filepath.Join(dir, DrawsFile), m.Format, fit)
	if err != nil {
		return nil, err
	}
	for _, twin := range fit.Twins {
		if !slices.Contains(fit.Names(), twin.Of) {
			return nil, fault.Inputf("%s lists a twin of %q, which %s lacks; restore the fit's files",
				filepath.Join(dir, metaFile), twin.Of, accountsFile)
		}
	}
	if fit.Chains < 1 || len(fit.Draws)%fit.Chains != 0 {
		fit.Chains = 0
	}
	return fit, CheckHash(dir, fit, m.Hash)
}

// CheckHash refuses the fit that was read from dir, unless want is its hash or "".
func CheckHash(dir string, fit *model.Fit, want string) error {
	if want == "" || want == Hash(fit) {
		return nil
	}
	return fault.Inputf("the fit in %s has changed since perch wrote it, as it would by sorting, cutting or saving "+
		"its files in a spreadsheet; restore them, or run the job that made it again", dir)
}

func readMeta(ctx context.Context, path string) (m meta, err error) {
	text, err := source.ReadText(ctx, path)
	if err != nil {
		return m, err
	}
	// A newer format may give other keys other types, so the version is judged first.
	err = json.Unmarshal(text, &m)
	switch {
	case m.Format > Format:
		return m, fault.Inputf("%s is in format %d, and this perch reads up to format %d; upgrade perch",
			path, m.Format, Format)
	case err != nil:
		return m, fault.Inputf("%s: %w; restore the file, or fit again", path, err)
	case m.Format < 1 || m.Family == "":
		return m, fault.Inputf(`%s needs the keys "format" and "family", as in {"format": 1, "family": "distance"}`,
			path)
	case families.ByName[m.Family] == nil:
		return m, fault.Inputf("%s has the family %q, which this perch does not know; upgrade perch", path, m.Family)
	}
	return m, nil
}

func readAccounts(ctx context.Context, path string) (accounts []model.Account, err error) {
	seen := map[string]bool{}
	_, err = table.ReadRecords(ctx, path, source.Options{}, [][]string{{"account"}}, func(r table.Record) error {
		id, idErr := r.ID("id")
		account := model.Account{Name: table.Unguard(r.Cell("account")), ID: id} // here NA is a name
		account.Placed = strings.EqualFold(r.Cell("placed"), "true")
		switch {
		case account.Name == "" || seen[account.Name]:
			return r.Errorf("the account %q is empty or repeated; restore the file, or fit again", account.Name)
		case table.InExponentForm(account.Name):
			return r.Errorf("%s", table.DamagedID(account.Name))
		case idErr != nil:
			return idErr
		}
		seen[account.Name] = true
		accounts = append(accounts, account)
		return nil
	})
	if err == nil && len(accounts) == 0 {
		err = fault.Inputf("%s lists no accounts; restore the file, or fit again", path)
	}
	return accounts, err
}

func readDraws(ctx context.Context, path string, format int, fit *model.Fit) (draws []model.Draw, err error) {
	accounts := len(fit.Accounts)
	scalars := drawColumns(format, fit.Family, accounts)
	keys := make([]string, len(scalars))
	for i, s := range scalars {
		keys[i] = table.Key(s.Name)
	}
	var columns []int
	_, err = table.ReadRecords(ctx, path, source.Options{}, [][]string{{"gamma"}}, func(r table.Record) error {
		if columns == nil {
			columns = model.Positions(keys, r.Keys)
			if r.Cell("phi_"+strconv.Itoa(accounts+1)) != "" {
				return r.Errorf("there are draws for more than the %d accounts of %s; restore the fit's files",
					accounts, accountsFile)
			}
		}
		draw := blankDraw(fit.Family, accounts)
		for i, s := range scalars {
			cell := table.Cell(r.Cells, columns[i])
			x, err := table.Number(cell)
			if err != nil || !s.Allows(x) {
				return r.Errorf("%s is %q, and not a number from %g to %g; restore the file, or fit again",
					s.Name, cell, s.Least, s.Most)
			}
			*s.Of(&draw) = x
		}
		draws = append(draws, draw)
		return nil
	})
	if err == nil && len(draws) == 0 {
		err = fault.Inputf("%s holds no draws; restore the file, or fit again", path)
	}
	return draws, err
}
