package model

import (
	"fmt"
	"slices"

	"github.com/perch/perch/internal/fault"
)

// Account names a political account.
type Account struct {
	Name string `csv:"account"`
	// ID is the platform's stable id, or "" if it is not known.
	ID string `csv:"id"`
	// Placed says that the account was put on a fit's scale, and did not shape it.
	Placed bool `csv:"placed"`
}

// Fit is the posterior of the accounts: all that stage two needs.
type Fit struct {
	Family   Family
	Accounts []Account
	// Draws holds one chain after another.
	Draws []Draw
	Provenance
}

// Provenance says how a fit was made, and what is wrong with it. The keys are fit.json's.
type Provenance struct {
	// Source names the Stan program, or the file that the fit was imported from.
	Source string `json:"source,omitempty"`
	// Scale says whose mean and sd are the zero and the unit, if that is known.
	Scale ScaleUsers `json:"scale,omitempty"`
	// Chains is how many equal runs the draws make, or 0 if that is not known.
	Chains int `json:"chains,omitempty"`
	// Shortfall, if not empty, says how stage one missed its limits.
	Shortfall string `json:"shortfall,omitempty"`
	// Mismatch, if not empty, says how the fitted model differs from the family.
	Mismatch string `json:"mismatch,omitempty"`
	// Approximate marks draws from a Laplace approximation.
	Approximate bool `json:"approximate,omitempty"`
	// Twins are the accounts that were merged into one of the fit's.
	Twins []Twin `json:"twins,omitempty"`
	// Warnings holds the text of every warning about the fit.
	Warnings []string `json:"warnings"`
}

// Twin is an account with nearly the same followers as another, such as one account
// under an old and a new handle. A follow of it counts as a follow of the other.
type Twin struct {
	Name string `json:"account"`
	ID   string `json:"id,omitempty"`
	Of   string `json:"of"`
}

// Defects returns the warnings that the other fields call for.
func (p Provenance) Defects() (w Warnings) {
	if p.Shortfall != "" {
		w.AddShortfall(p.Shortfall)
	}
	if p.Mismatch != "" {
		w.Addf(ForeignLikelihood, "No user can be scored against this fit: %s.", p.Mismatch)
	}
	if p.Approximate {
		w.Addf(Preview, "This is a Laplace preview: the estimates and their intervals are approximate. "+
			"Report those of stage1.algorithm: hmc.")
	} else if p.Chains == 0 {
		w.Addf(MissedLimits, "The fit was made elsewhere and its chains are not known, "+
			"so perch cannot check that they converged.")
	}
	return w
}

// ScaleUsers says which users give the scale its zero, its unit and its γ.
type ScaleUsers string

const (
	// AllUsers is everybody who follows a fitted account.
	AllUsers ScaleUsers = "all"
	// SampledUsers is stage one's sample alone, as published.
	SampledUsers ScaleUsers = "sample"
)

// CheckFamily refuses to score users with a model that is not of its family.
func (p Provenance) CheckFamily() error {
	if p.Mismatch == "" {
		return nil
	}
	return fault.Inputf("no user can be scored with %s: %s.\nChange only the priors on accounts, "+
		"or run \"perch fit\" for the accounts' estimates alone", p.Source, p.Mismatch)
}

// NotConvergedError returns the error for draws in dir that missed stage one's limits.
func NotConvergedError(shortfall, advice, dir string) error {
	return fmt.Errorf("%w: %s.\n%s\nThe draws are kept in %s. "+
		"To score users with them all the same, set stage1.enforce: false",
		fault.ErrNotConverged, shortfall, advice, dir)
}

// Names returns the names of the fit's accounts, in its order.
func (f *Fit) Names() []string { return Names(f.Accounts) }

// Names returns the names of some accounts.
func Names(accounts []Account) []string {
	names := make([]string, len(accounts))
	for j, account := range accounts {
		names[j] = account.Name
	}
	return names
}

// Known returns every account that the fit has a position for, twins included.
func (f *Fit) Known() []Account {
	known := slices.Clone(f.Accounts)
	for _, twin := range f.Twins {
		known = append(known, Account{Name: twin.Name, ID: twin.ID})
	}
	return known
}

// Only returns the fit of the accounts that keep accepts: f itself, if that is all of them.
func (f *Fit) Only(keep func(Account) bool) *Fit {
	var kept []int
	for j, account := range f.Accounts {
		if keep(account) {
			kept = append(kept, j)
		}
	}
	if len(kept) == len(f.Accounts) {
		return f
	}
	return f.Select(kept)
}

// Unplaced returns the fit with just the accounts that shaped its scale.
func (f *Fit) Unplaced() *Fit { return f.Only(func(a Account) bool { return !a.Placed }) }

// Select returns the fit of the accounts at these indexes, in that order.
func (f *Fit) Select(kept []int) *Fit {
	out := &Fit{Family: f.Family, Provenance: f.Provenance, Accounts: pick(f.Accounts, kept)}
	for _, draw := range f.Draws {
		draw.Alpha, draw.Phi = pick(draw.Alpha, kept), pick(draw.Phi, kept)
		if draw.InPlane() {
			draw.Phi2 = pick(draw.Phi2, kept)
		}
		out.Draws = append(out.Draws, draw)
	}
	return out
}

// Named is Only for the accounts that have these names.
func (f *Fit) Named(names []string) *Fit {
	sorted := slices.Sorted(slices.Values(names))
	return f.Only(func(a Account) bool {
		_, found := slices.BinarySearch(sorted, a.Name)
		return found
	})
}

func pick[T any](all []T, indexes []int) []T {
	some := make([]T, len(indexes))
	for i, index := range indexes {
		some[i] = all[index]
	}
	return some
}

// InPlane reports whether the fit has a second axis.
func (f *Fit) InPlane() bool { return f.Family.Dimensions() == 2 }

// HasPlaced reports whether any account was placed.
func (f *Fit) HasPlaced() bool {
	return slices.ContainsFunc(f.Accounts, func(a Account) bool { return a.Placed })
}

// ByChain returns the draws themselves, chain by chain.
func (f *Fit) ByChain() [][]Draw { return slices.Collect(slices.Chunk(f.Draws, f.chainLength())) }

func (f *Fit) chainLength() int { return len(f.Draws) / max(f.Chains, 1) }

// Trace returns a quantity's value at each draw, chain by chain.
func (f *Fit) Trace(of func(*Draw) float64) [][]float64 {
	return slices.Collect(slices.Chunk(values(f.Draws, of), f.chainLength()))
}

// Thin returns n evenly spaced draws, or all of them if there are no more.
func Thin[T any](draws []T, n int) []T {
	thinned := make([]T, min(n, len(draws)))
	for i := range thinned {
		thinned[i] = draws[i*len(draws)/len(thinned)]
	}
	return thinned
}
