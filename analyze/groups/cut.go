package groups

import (
	"slices"
	"strconv"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/latent"
)

// cut is where shares are parted.
type cut struct {
	at latent.Cut
	// name is fit for the report, and position is where it lies on average.
	name      string
	position  float64
	isAccount bool
}

func (q Question) cut(run *results.Run, fit *model.Fit) (cut, error) {
	if q.Account == "" {
		at := func(_ *model.Draw, unit float64) float64 { return q.Centre * unit }
		return cut{at: at, name: strconv.FormatFloat(q.Centre, 'g', -1, 64), position: q.Centre}, nil
	}
	row, found := run.FindAccount(q.Account)
	if !found {
		return cut{}, fault.Inputf("--account %.60q is not in the run; name one of its accounts.csv", q.Account)
	}
	account := run.Accounts[row]
	name := account.Account
	if i := slices.IndexFunc(fit.Twins, func(twin model.Twin) bool { return twin.Name == name }); i >= 0 {
		name = fit.Twins[i].Of
	}
	j := slices.Index(fit.Names(), name)
	if j < 0 {
		return cut{}, fault.Inputf("--account %.60q took no part in the scores; name another, or give a --centre",
			q.Account)
	}
	c := cut{func(d *model.Draw, _ float64) float64 { return d.Phi[j] }, account.Account, account.Phi, true}
	if !run.IsPublic(account) {
		c.name = "the chosen account"
	}
	return c, nil
}
