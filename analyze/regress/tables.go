package regress

import (
	"context"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/latent"
)

func addCoefficients(f *finding.Finding, terms terms, r *latent.Regression, users int) {
	t := f.NewTable("coefficients", "The change in θ for a unit of each term",
		finding.Texts("term"), finding.Unrounded("estimate", "se", "lo", "hi"))
	for j, c := range r.Coefficients {
		e := stats.Normal(c.Value, c.SE())
		t.Add(terms[j].name, e.Value, c.SE(), e.Lo, e.Hi)
	}
	fit := f.NewTable("fit", "What the terms explain",
		finding.Counts("users"), finding.Reals("residual_sd", "r_squared"))
	fit.Add(users, r.ResidualSD, r.RSquared)
	f.Notef("These come from the users' follows by latent regression, so they are free of the pull towards zero " +
		"that scores have. The 95%% intervals include the fit's uncertainty, and treat the users as a random sample.")
	f.Figures = append(f.Figures, figureOf(terms[1:], r.Coefficients[1:]))
}

func figureOf(terms terms, coefficients []latent.Estimate) figure.Figure {
	var rows []string
	dots := figure.Layer{Mark: figure.Dots, Ink: figure.Blue, Size: 2.2}
	for row, term := range terms {
		name, unit := term.name, 1.0
		if term.sd > 0 {
			name, unit = name+", per sd", term.sd
		}
		e := stats.Normal(unit*coefficients[row].Value, unit*coefficients[row].SE())
		rows = append(rows, name)
		dots.Add(figure.Point{X: e.Value, Y: float64(row), Lo: e.Lo, Hi: e.Hi})
	}
	return figure.Figure{
		Name:    "regress",
		Caption: "The change in position that goes with each term, the others held fixed, with a 95% interval.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Change in position (θ)"},
			Y:      figure.Axis{Rows: rows},
			Layers: []figure.Layer{figure.Guide(0), dots},
		}},
	}
}

// addDraws has f save the users' plausible values.
func addDraws(ctx context.Context, f *finding.Finding, r *latent.Regression, ids *model.IDs, q Question) {
	f.Exports = append(f.Exports, finding.Export{
		Name:    "draws",
		Columns: slices.Concat(finding.Texts("user"), runfolder.UserLayout{}.DrawColumns(q.Draws)),
		Fill: func(w table.Writer) error {
			return r.PlausibleValues(ctx, q.Draws, q.Seed, func(user int, theta []float64) error {
				w.Text(ids.Bytes(user))
				for _, x := range theta {
					w.Number(x)
				}
				return w.Err()
			})
		},
	})
	f.Notef("regress-draws.csv has draws of each user's θ given these columns. They suit analyses of these " +
		"columns only, and are as private as the scores.")
}
