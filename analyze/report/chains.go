package report

import (
	"cmp"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

// quantity is something that each draw gives a value.
type quantity struct {
	name string
	of   func(*model.Draw) float64
	// ofChains says that its draws show how the chains mixed.
	ofChains bool
}

// watched returns γ, σ_β, and both parts of the account with the lowest ESS.
func watched(run *results.Run) []quantity {
	ofChains := run.Fit.Chains > 0 && run.Fit.Scale != model.AllUsers // the scale step draws these two afresh
	list := []quantity{
		{"γ (cost of distance)", func(d *model.Draw) float64 { return d.Gamma }, ofChains},
		{"σ (spread of interest)", func(d *model.Draw) float64 { return d.SigmaBeta }, ofChains},
	}
	slowest := slices.MinFunc(run.Defining(), func(a, b model.AccountEstimate) int {
		return cmp.Compare(a.ESS, b.ESS)
	}).Account
	if j := slices.Index(run.Fit.Names(), slowest); j >= 0 && run.Fit.Chains > 0 {
		list = append(list,
			quantity{"φ of " + slowest, func(d *model.Draw) float64 { return d.Phi[j] }, true},
			quantity{"α + μ of " + slowest, func(d *model.Draw) float64 { return d.Alpha[j] + d.MuBeta }, true})
	}
	return list
}

func chainsSection(run *results.Run) *finding.Finding {
	s := section("chains", "Traces and diagnostics")
	t := s.NewTable("parameters", "Stage one", finding.Texts("parameter"), finding.Interval("mean"),
		finding.Reals("rhat"), finding.Counts("ess"))
	traces := figure.Figure{
		Name: "traces",
		Caption: "The chains of the account with the lowest ESS, and of any shared parameter above that stage one " +
			"drew. Healthy chains overlap, and do not drift.",
	}
	for _, q := range watched(run) {
		chains := run.Fit.Trace(q.of)
		if estimate := stats.OfDraws(slices.Concat(chains...)); !q.ofChains {
			t.Add(q.name, estimate, "", "")
		} else {
			summary := diagnostics.Summarise(chains)
			t.Add(q.name, estimate, summary.Rhat, summary.ESS)
			traces.Panels = append(traces.Panels, tracePanel(q.name, chains))
		}
	}
	if run.Fit.Chains == 0 {
		s.Notef("The fit's %d draws come from no known chains, so there are no traces, R-hat or ESS.",
			len(run.Fit.Draws))
		return s
	}
	dots := figure.Layer{Mark: figure.Dots, Ink: figure.Blue, Size: 1.4}
	for _, a := range run.Defining() {
		dots.Add(figure.Point{X: a.ESS, Y: a.Rhat, Text: a.Account})
	}
	s.Figures = []figure.Figure{traces, {
		Name: "diagnostics",
		Caption: "Each account's R-hat and bulk ESS: the worse of those of φ and of α + μ. " +
			"Lower and further right is better.",
		Panels: []figure.Panel{{
			X: figure.Axis{Label: "Bulk effective sample size"}, Y: figure.Axis{Label: "R-hat"},
			Layers: []figure.Layer{dots}, Height: 130,
		}},
	}}
	return s
}

func tracePanel(title string, chains [][]float64) figure.Panel {
	const mostPoints = 500
	panel := figure.Panel{Title: title, X: figure.Axis{Label: "Draw"}, Height: 70}
	for c, chain := range chains {
		ink := figure.Series[c%len(figure.Series)]
		line := figure.Layer{Mark: figure.Line, Ink: ink, Size: 0.4, Label: plain.Sprintf("Chain %d", c+1)}
		for d := 0; d < len(chain); d += (len(chain) + mostPoints - 1) / mostPoints {
			line.Add(figure.Point{X: float64(d + 1), Y: chain[d]})
		}
		panel.Layers = append(panel.Layers, line)
	}
	return panel
}
