package stageone

import (
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/plane"
	"github.com/perch/perch/stan"
)

// Result is stage one's posterior, on the anchors' orientation.
type Result struct {
	Fit *model.Fit
	// Parameters holds what is neither an account's nor a user's.
	Parameters []model.Parameter
	// Convergence is nil for the Laplace approximation, which has no chains.
	Convergence *model.Convergence
}

var (
	// oddVariables change sign with the scale.
	oddVariables = []string{"phi", "slope", "theta", "mu_phi", "party_mean"}
	// unreportedVariables are not among a fit's Parameters.
	unreportedVariables = []string{
		// The accounts' and the users'.
		"phi", "alpha", "slope", "intercept", "theta", "beta", "interest", "phi2", "slope2", "theta2",
		// These describe the plane or the frame as the sampler had it, which means nothing.
		"phi_centre", "phi_spread", "frame_intercept", "frame_slope", "frame_theta", "frame_reach",
		"frame_level", "frame_tilt", "frame_shift", "frame_log_stretch",
		// Parts of the density.
		"log_lik", "log_pin",
	}
)

func meanPhi(t *stan.Table) []float64 {
	from, to := t.Span("phi")
	mean := make([]float64, to-from)
	for _, row := range t.Rows {
		floats.AddScaled(mean, 1/float64(len(t.Rows)), row[from:to])
	}
	return mean
}

func mirrored(a, b *stan.Table) bool { return stat.Covariance(meanPhi(a), meanPhi(b), nil) < 0 }

// mirror returns the draws with the scale reversed.
func mirror(t *stan.Table) *stan.Table {
	signs := make([]float64, len(t.Names))
	for i, name := range t.Names {
		signs[i] = 1
		if slices.Contains(oddVariables, stan.VariableOf(name)) {
			signs[i] = -1
		}
	}
	out := &stan.Table{Names: t.Names}
	for _, row := range t.Rows {
		out.Rows = append(out.Rows, floats.MulTo(make([]float64, len(row)), row, signs))
	}
	return out
}

// tables holds the draws of several chains.
type tables []*stan.Table

// orient puts the first chain on the anchors' orientation, and the rest on its.
func (ts tables) orient(anchors model.Anchors) tables {
	out := slices.Clone(ts)
	for c, t := range out {
		if c == 0 && anchors.Sign(meanPhi(t)) < 0 || c > 0 && mirrored(t, out[0]) {
			out[c] = mirror(t)
		}
	}
	return out
}

// column returns one column's draws, chain by chain.
func (ts tables) column(column int) [][]float64 {
	chains := make([][]float64, len(ts))
	for c, t := range ts {
		chains[c] = t.ColumnAt(column)
	}
	return chains
}

func (f *fitter) summarise(ts tables) (*Result, *verdict) {
	r, v := &Result{Fit: &model.Fit{Family: f.Model.Family}}, newVerdict(ts)
	r.Fit.Scale, r.Fit.Chains = model.SampledUsers, len(ts)
	if !r.Fit.InPlane() {
		ts = ts.orient(f.Anchors.First)
	}
	for _, t := range ts {
		for row := range t.Rows {
			r.Fit.Draws = append(r.Fit.Draws, f.Model.DrawAt(t, row))
		}
	}
	if r.Fit.InPlane() {
		r.Fit.Draws = plane.Turn(r.Fit.Draws, f.Anchors)
	}

	for _, name := range f.Sample.Accounts {
		r.Fit.Accounts = append(r.Fit.Accounts, model.Account{Name: name})
	}
	for _, a := range r.Fit.Estimates(f.Limits) {
		v.watch("the account "+a.Account, a.Mixing)
	}
	for column, name := range ts[0].Names {
		if strings.HasSuffix(name, "__") || slices.Contains(unreportedVariables, stan.VariableOf(name)) {
			continue
		}
		chains := ts.column(column)
		s := diagnostics.Summarise(chains)
		if name == "gamma" {
			v.watch(name, s.Mixing)
		}
		r.Parameters = append(r.Parameters, model.Parameter{
			Variable: stan.VariableOf(name), Label: f.Model.Label(ts[0], column),
			Draws: slices.Concat(chains...), Mixing: s.Mixing,
		})
	}
	if !f.Unlike && f.Model.Marginal() && ts[0].Column("log_lik") != nil {
		v.GridError = f.gridError(ts, r.Fit.Draws)
	}
	v.judge(f.Limits)
	r.Convergence, r.Fit.Shortfall = &v.Convergence, v.Shortfall
	return r, v
}

// gridError compares the program's log_lik with stage two's adaptive integral
// at a few draws. An error that is the same at all of them changes nothing, so
// it returns their sd.
func (f *fitter) gridError(ts tables, draws []model.Draw) float64 {
	const checked = 12
	var onGrid []float64
	for _, t := range ts {
		onGrid = append(onGrid, t.Column("log_lik")...)
	}
	mapper := iter.Mapper[model.Draw, float64]{MaxGoroutines: f.Workers}
	errors := mapper.Map(model.Thin(draws, checked), func(d *model.Draw) float64 {
		return model.LogLikelihood(f.Model.Family, f.Sample, *d)
	})
	floats.Sub(errors, model.Thin(onGrid, checked))
	return stat.StdDev(errors, nil)
}
