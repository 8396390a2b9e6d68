package fitdir

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/rdata"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

// Import reads a posterior that R saved: a list with the matrices alpha and phi,
// draws by accounts, and the vectors gamma, mu_beta and sigma_beta. Accounts are
// named by the list itself or, in order, by the rows of the directory's table.
// object picks the list where the file holds several.
func Import(ctx context.Context, path, object string, directory *accounts.Directory) (*model.Fit, error) {
	var root *rdata.Object
	_, err := source.Read(ctx, path, source.Options{}, func(file *source.File) (err error) {
		root, err = rdata.Read(file)
		return err
	})
	if err != nil {
		return nil, err
	}
	found, err := rdata.Choose(root, object, func(o *rdata.Object) bool {
		return o.Item("alpha") != nil && o.Item("phi") != nil
	})
	if err != nil {
		return nil, fault.Inputf("%s: looking for a list with alpha and phi: %w", path, err)
	}
	fit := &model.Fit{Family: distance.Family{}}
	fit.Source = filepath.Base(path)
	fit.Warnings = fit.Defects().Texts()
	fit.Draws, err = importDraws(found.Object)
	if err == nil {
		fit.Accounts, err = importAccounts(found.Object, len(fit.Draws[0].Phi), directory)
	}
	if err != nil {
		return nil, fault.Inputf("%s: %w", path, err)
	}
	return fit, nil
}

func importDraws(list *rdata.Object) ([]model.Draw, error) {
	if list.Item("phi2") != nil {
		return nil, errors.New("the list has phi2, and a fit in two dimensions cannot be imported; fit it with perch")
	}
	n, m, isMatrix := list.Item("phi").Dim()
	if !isMatrix {
		return nil, errors.New("phi is not a matrix with a row for each draw and a column for each account; " +
			"save rstan's extract(fit)")
	}
	var values []float64 // as in draws.csv, column by column
	for _, part := range []struct {
		name    string
		columns int
	}{{"gamma", 1}, {"mu_beta", 1}, {"sigma_beta", 1}, {"alpha", m}, {"phi", m}} {
		item := list.Item(part.name)
		rows, _, isMatrix := item.Dim()
		if !item.Is(rdata.Real) || item.Len() != n*part.columns || isMatrix && rows != n {
			return nil, fmt.Errorf("the list needs %s, with %d numbers for each of phi's %d draws",
				part.name, part.columns, n)
		}
		values = append(values, item.Reals...)
	}
	draws, columns := make([]model.Draw, n), drawColumns(1, distance.Family{}, m)
	for d := range draws {
		draws[d] = blankDraw(distance.Family{}, m)
		for c, s := range columns {
			x := values[c*n+d]
			if !s.Allows(x) {
				return nil, fmt.Errorf("%s is %g in draw %d, and not a number from %g to %g; drop that draw or account",
					s.Name, x, d+1, s.Least, s.Most)
			}
			*s.Of(&draws[d]) = x
		}
	}
	return draws, nil
}

func importAccounts(list *rdata.Object, m int, directory *accounts.Directory) ([]model.Account, error) {
	names, ids := list.Item("screen_name").Texts(), list.Item("id").Texts()
	if len(names) != m {
		names = list.Item("phi").Attribute("dimnames").At(1).Texts()
	}
	if len(names) != m && len(ids) != m && len(directory.Entries) != m {
		return nil, fmt.Errorf("the list does not name its %d accounts; give --accounts a table with a row for each, "+
			"in the order of phi's columns (the one given has %d)", m, len(directory.Entries))
	}
	out := make([]model.Account, m)
	for j := range out {
		account := model.Account{Name: cmp.Or(table.Cell(names, j), table.Cell(ids, j)), ID: table.Cell(ids, j)}
		if account.Name == "" && len(directory.Entries) == m {
			account = directory.Entries[j].Account
		}
		if table.InExponentForm(account.ID) {
			account.ID = "" // a double has lost its last digits
		}
		if entry, ok := directory.Find(account.Name); ok {
			account.ID = cmp.Or(account.ID, entry.ID)
		}
		repeated := slices.ContainsFunc(out[:j], func(a model.Account) bool { return a.Name == account.Name })
		if account.Name == "" || table.InExponentForm(account.Name) || repeated {
			return nil, fmt.Errorf("account %d has an empty, rounded or repeated name (%q); mend it in R",
				j+1, account.Name)
		}
		out[j] = account
	}
	return out, nil
}
