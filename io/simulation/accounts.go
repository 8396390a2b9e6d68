package simulation

import (
	"cmp"
	"context"
	"math"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

const accountsRemedy = "give the accounts.csv of a run"

// ReadAccounts reads the estimated accounts of a table such as a run's accounts.csv.
// It reads their second coordinate only if they are to lie in the plane.
func ReadAccounts(ctx context.Context, path string, inPlane bool) (estimates []model.AccountEstimate, err error) {
	schema := table.Schema{
		Required: [][]string{table.AccountKeys, {"phi"}, {"alpha"}},
		Remedy:   func(string) string { return accountsRemedy },
		Kept:     true,
	}
	if inPlane {
		schema.Required = append(schema.Required, []string{"phi2"})
	}
	seen := map[string]model.AccountEstimate{}
	_, err = schema.Read(ctx, path, source.Options{}, func(r table.Record) error {
		if r.Text("phi") == "" { // the account was not fitted
			return nil
		}
		a, err := readAccount(r, inPlane)
		earlier, repeated := seen[a.Account]
		switch {
		case err != nil:
			return err
		case !repeated:
			seen[a.Account] = a
			estimates = append(estimates, a)
		case a != earlier:
			return r.Errorf("%s has other values above; keep one row", a.Account)
		}
		return nil
	})
	if err == nil && len(estimates) < 2 {
		err = fault.Inputf("%s has fewer than two accounts with a phi; %s", path, accountsRemedy)
	}
	return estimates, err
}

func readAccount(r table.Record, inPlane bool) (model.AccountEstimate, error) {
	name, err := r.ID(table.AccountKeys...)
	phi, phiErr := table.Number(r.Text("phi"))
	alpha, alphaErr := table.Number(r.Text("alpha"))
	name = norm.NFC.String(name)
	a := model.AccountEstimate{Account: name, Party: r.Text(accounts.PartyColumn), Phi: phi, Alpha: alpha}
	var secondErr error
	if inPlane {
		a.Phi2, secondErr = table.Number(r.Text("phi2"))
	}
	switch {
	case name == "":
		return a, r.Errorf("the row names no account; %s", accountsRemedy)
	case cmp.Or(phiErr, alphaErr) != nil || !(math.Abs(phi) < 20 && math.Abs(alpha) < 100):
		return a, r.Errorf("phi and alpha of %s must be numbers on the model's scale; %s", name, accountsRemedy)
	case secondErr != nil || !(math.Abs(a.Phi2) < 20):
		return a, r.Errorf("phi2 of %s must be a number on the model's scale; %s", name, accountsRemedy)
	}
	return a, err
}
