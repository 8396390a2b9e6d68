// Package compare sets run folders side by side: how far their estimates agree,
// which accounts differ most, and how their stage ones went.
package compare

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

const mostMovers = 5

// Run is one folder, and how it differs from the first.
type Run struct {
	Dir    string           `json:"dir"`
	Status runfolder.Status `json:"status"`
	// Model is "" for a folder that scored against a saved fit.
	Model       string             `json:"model,omitempty"`
	Approximate bool               `json:"approximate,omitempty"`
	Diagnostics *model.Convergence `json:"diagnostics,omitempty"`
	Seconds     float64            `json:"seconds"`

	// Phi and Theta are nil for the first run, or where too few are shared.
	Phi    *Agreement `json:"phi,omitempty"`
	Theta  *Agreement `json:"theta,omitempty"`
	Movers []Mover    `json:"movers,omitempty"`
}

// Agreement compares a run's estimates with the first run's.
type Agreement struct {
	N int     `json:"n"`
	R float64 `json:"r"`
	// Slope is the ratio of this run's unit to the first's: that of their sds,
	// with the sign of R.
	Slope float64 `json:"slope"`
}

// Mover is an account's φ in both runs, on the first one's scale.
type Mover struct {
	Account string  `json:"account"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
}

type folder struct {
	dir      string
	record   *runfolder.Record
	accounts []model.AccountEstimate
}

// Folders compares each folder with the first.
func Folders(ctx context.Context, dirs []string) ([]Run, error) {
	var first folder
	runs := make([]Run, len(dirs))
	for i, dir := range dirs {
		f, err := open(ctx, dir)
		if err != nil {
			return nil, err
		}
		runs[i] = f.describe()
		if i == 0 {
			first = f
			continue
		}
		runs[i].Phi, runs[i].Movers = compareAccounts(first.accounts, f.accounts)
		if first.record.Status == runfolder.Scored && f.record.Status == runfolder.Scored {
			if runs[i].Theta, err = compareUsers(ctx, first, f); err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}

func open(ctx context.Context, dir string) (f folder, err error) {
	if f.record, err = runfolder.ReadRecord(dir); err != nil {
		return f, err
	}
	if f.record.FitHash == "" {
		return f, fault.Inputf("%s has no estimates yet; run its job to the end", dir)
	}
	f.dir = dir
	f.accounts, err = runfolder.ReadAccounts(ctx, dir)
	f.accounts = slices.DeleteFunc(f.accounts, func(a model.AccountEstimate) bool { return math.IsNaN(a.Phi) })
	return f, err
}

func (f folder) describe() Run {
	run := Run{Dir: f.dir, Status: f.record.Status}
	if one := f.record.StageOne; one != nil {
		run.Model, run.Approximate, run.Diagnostics = one.Model, one.Approximate, one.Diagnostics
	}
	for _, timing := range f.record.Seconds {
		if !timing.Once() {
			run.Seconds += timing.Seconds
		}
	}
	return run
}

func compareAccounts(first, other []model.AccountEstimate) (*Agreement, []Mover) {
	var known []model.Account
	phi := map[string]float64{}
	for _, a := range other {
		known, phi[a.Account] = append(known, model.Account{Name: a.Account}), a.Phi
	}
	directory := accounts.NewDirectory(known)
	var movers []Mover
	var from, to []float64
	var sums pairs
	for _, a := range first {
		if entry, ok := directory.Find(a.Account); ok {
			movers, from, to = append(movers, Mover{Account: a.Account}), append(from, a.Phi), append(to, phi[entry.Name])
			sums.add(a.Phi, phi[entry.Name])
		}
	}
	agreement := sums.agreement()
	if agreement == nil {
		return nil, nil
	}
	fromMean, toMean := stat.Mean(from, nil), stat.Mean(to, nil)
	for i := range movers {
		movers[i].From, movers[i].To = from[i], fromMean+(to[i]-toMean)/agreement.Slope
	}
	slices.SortStableFunc(movers, func(a, b Mover) int { return cmp.Compare(math.Abs(b.To-b.From), math.Abs(a.To-a.From)) })
	return agreement, movers[:min(len(movers), mostMovers)]
}
