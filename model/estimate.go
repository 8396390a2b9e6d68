package model

import (
	"math"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/perch/perch/internal/diagnostics"
)

// AccountEstimate summarises one account's posterior. A number that could not be
// estimated is NaN. The tags are the columns of accounts.csv.
type AccountEstimate struct {
	Account   string `csv:"account"`
	Party     string `csv:"party"`
	Followers int    `csv:"followers"`

	Phi     float64 `csv:"phi"`
	PhiSD   float64 `csv:"phi_sd"`
	PhiLo   float64 `csv:"phi_lo"`
	PhiHi   float64 `csv:"phi_hi"`
	Alpha   float64 `csv:"alpha"`
	AlphaSD float64 `csv:"alpha_sd"`
	// These four are φ on the second axis, and are NaN on a line.
	Phi2   float64 `csv:"phi2"`
	Phi2SD float64 `csv:"phi2_sd"`
	Phi2Lo float64 `csv:"phi2_lo"`
	Phi2Hi float64 `csv:"phi2_hi"`
	// Mixing is the worse of that of φ and of α + μ_β, the sum that the data identify.
	diagnostics.Mixing
	Status Status `csv:"status"`
}

// IsPlaced reports whether the account was put on the scale, and did not shape it.
func (a AccountEstimate) IsPlaced() bool { return a.Status == Placed }

// InPlane reports whether the account has a second coordinate.
func (a AccountEstimate) InPlane() bool { return !math.IsNaN(a.Phi2) }

// NoEstimate returns the row of an account that was not fitted.
func NoEstimate(account string, why Status) AccountEstimate {
	nan := math.NaN()
	return AccountEstimate{
		Account: account, Phi: nan, PhiSD: nan, PhiLo: nan, PhiHi: nan, Alpha: nan, AlphaSD: nan,
		Phi2: nan, Phi2SD: nan, Phi2Lo: nan, Phi2Hi: nan, Mixing: diagnostics.NoChains, Status: why,
	}
}

// NoEstimates is NoEstimate for several accounts.
func NoEstimates(accounts []string, why Status) (rows []AccountEstimate) {
	for _, account := range accounts {
		rows = append(rows, NoEstimate(account, why))
	}
	return rows
}

// Summarise describes a quantity's draws, with their mixing if the chains are known.
func (f *Fit) Summarise(of func(*Draw) float64) diagnostics.Summary {
	if f.Chains == 0 {
		return f.describe(of)
	}
	return diagnostics.Summarise(f.Trace(of))
}

func (f *Fit) describe(of func(*Draw) float64) diagnostics.Summary {
	return diagnostics.Describe(slices.Concat(f.Trace(of)...))
}

// Estimates summarises each account, then each twin. If the fit's chains are not known,
// no account is held to the limits.
func (f *Fit) Estimates(limits Limits) []AccountEstimate {
	estimates := make([]AccountEstimate, len(f.Accounts))
	iter.ForEachIdx(estimates, func(j int, e *AccountEstimate) {
		summarise := f.Summarise
		if f.Accounts[j].Placed { // its draws come from no chain
			summarise = f.describe
		}
		phi := summarise(func(d *Draw) float64 { return d.Phi[j] })
		alpha := f.describe(func(d *Draw) float64 { return d.Alpha[j] })
		*e = NoEstimate(f.Accounts[j].Name, Placed)
		e.Phi, e.PhiSD, e.PhiLo, e.PhiHi, e.Mixing = phi.Mean, phi.SD, phi.Lo, phi.Hi, phi.Mixing
		e.Alpha, e.AlphaSD = alpha.Mean, alpha.SD
		if f.InPlane() {
			phi2 := summarise(func(d *Draw) float64 { return d.Phi2[j] })
			e.Phi2, e.Phi2SD, e.Phi2Lo, e.Phi2Hi, e.Mixing = phi2.Mean, phi2.SD, phi2.Lo, phi2.Hi, e.Worse(phi2.Mixing)
		}
		if f.Accounts[j].Placed {
			return
		}
		level := f.Summarise(func(d *Draw) float64 { return d.Alpha[j] + d.MuBeta })
		e.Mixing, e.Status = e.Worse(level.Mixing), OK
		if f.Chains > 0 && !(e.Rhat <= limits.MaxRhat && e.ESS >= limits.MinESS) {
			e.Status = NotConverged
		}
		if f.Approximate {
			e.Status = Approximate
		}
	})
	for _, twin := range f.Twins {
		e := estimates[slices.Index(f.Names(), twin.Of)]
		e.Account, e.Status = twin.Name, TwinAccount
		estimates = append(estimates, e)
	}
	return estimates
}

// Parameter is one of a model's scalars that belongs to no account and no user.
type Parameter struct {
	// Variable is its name in the Stan program, and Label that with any index.
	Variable, Label string
	// Draws has a value for each draw of the fit.
	Draws []float64
	// Mixing is that of stage one's chains.
	diagnostics.Mixing
}
