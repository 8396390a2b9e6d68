package validate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// UserScores correlates θ with a column of survey answers or donation scores.
func UserScores(ctx context.Context, run *results.Run, in results.Input, score string) (*finding.Finding, error) {
	key := table.Key(score)
	parse := func(r results.Row) (float64, finding.Outcome, error) {
		x, err := r.Number(key)
		if math.IsNaN(x) {
			return 0, finding.NoValue, err
		}
		return x, finding.Matched, err
	}
	labelled, err := results.ReadLabels(ctx, run, in, [][]string{{score}}, parse)
	if err != nil {
		return nil, err
	}
	if err := labelled.Require(fewestPairs, results.UserRemedy); err != nil {
		return nil, err
	}
	f := run.NewFinding(findingName("users", score), "Users against "+score, true)
	t := f.NewTable("correlations", "Correlation with θ, by number of follows",
		finding.Texts("follows"), finding.Counts("n"), finding.Interval("r"))
	var thetas, scores []float64
	for i, b := range bands {
		thetas, scores = thetas[:0], scores[:0]
		for user, x := range labelled.ByUser() {
			if s := labelled.Users.Scores[user]; b.holds(s.Follows) {
				thetas = append(thetas, float64(s.Theta))
				scores = append(scores, x)
			}
		}
		r := stats.Correlation(thetas, scores)
		if len(thetas) > 0 {
			t.Add(b.name, len(thetas), r)
		}
		if i == 0 {
			lead(f, "Among %d users, the correlation of position with %s is %s.", len(thetas), score, inWords(r))
			f.Figures = binnedFigure(f.Name, score, thetas, scores)
		}
	}
	f.AddMatching(labelled.Matching)
	f.Notef("Intervals are Fisher's, at 95%%. Error in θ weakens r, most for users with few follows.")
	return f, nil
}

// binnedFigure shows groups of users, since a dot for each could identify
// someone. It sorts the pairs.
func binnedFigure(name, score string, thetas, scores []float64) []figure.Figure {
	const smallestGroup, mostGroups = 10, 20
	groups := min(len(thetas)/smallestGroup, mostGroups)
	if groups < 2 {
		return nil
	}
	stat.SortWeighted(thetas, scores)
	dots := figure.Layer{Mark: figure.Whiskers, Ink: figure.Blue, Size: 2.2}
	for g := range groups {
		from, to := g*len(thetas)/groups, (g+1)*len(thetas)/groups
		mean, sd := stat.MeanStdDev(scores[from:to], nil)
		halfWidth := stats.Z * stat.StdErr(sd, float64(to-from))
		dots.Add(figure.Point{X: stat.Mean(thetas[from:to], nil), Y: mean, Lo: mean - halfWidth, Hi: mean + halfWidth})
	}
	return []figure.Figure{{
		Name: name,
		Caption: plain.Sprintf("Mean %s, ± 1.96 standard errors, in %d equal groups of users by position.",
			score, groups),
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Position (θ)"},
			Y:      figure.Axis{Label: figure.Naming("", score)},
			Layers: []figure.Layer{dots},
		}},
	}}
}
