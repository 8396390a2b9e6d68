package diagnostics

import (
	"math"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/perch/perch/model"
)

// Accounts summarises each account of a fit. If the fit's chains are not known,
// the diagnostics are NaN and no account is held to the limits.
func Accounts(fit *model.Fit, limits model.Limits) []model.AccountEstimate {
	estimates := make([]model.AccountEstimate, len(fit.Accounts))
	iter.ForEachIdx(estimates, func(j int, e *model.AccountEstimate) {
		phi := Summarise(Trace(fit, func(d *model.Draw) float64 { return d.Phi[j] }))
		alpha := Describe(slices.Concat(Trace(fit, func(d *model.Draw) float64 { return d.Alpha[j] })...))
		level := Summarise(Trace(fit, func(d *model.Draw) float64 { return d.Alpha[j] + d.MuBeta }))
		*e = model.AccountEstimate{
			Account: fit.Accounts[j].Name,
			Phi:     phi.Mean, PhiSD: phi.SD, PhiLo: phi.Lo, PhiHi: phi.Hi, Alpha: alpha.Mean, AlphaSD: alpha.SD,
			Rhat: max(phi.Rhat, level.Rhat), ESS: min(phi.BulkESS, level.BulkESS), TailESS: min(phi.TailESS, level.TailESS),
		}
		if fit.Chains == 0 {
			e.Rhat, e.ESS, e.TailESS = math.NaN(), math.NaN(), math.NaN()
		} else if !(e.Rhat <= limits.MaxRhat && e.ESS >= limits.MinESS) {
			e.Status = model.NotConverged
		}
	})
	return estimates
}

// Trace returns a quantity's value at each draw of a fit, chain by chain.
func Trace(fit *model.Fit, of func(*model.Draw) float64) [][]float64 {
	values := make([]float64, len(fit.Draws))
	for d := range values {
		values[d] = of(&fit.Draws[d])
	}
	return slices.Collect(slices.Chunk(values, len(values)/max(fit.Chains, 1)))
}
