package validate

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Accounts correlates φ with a column of scores: overall, within each value of
// the columns by, and within their combinations. With no columns it takes chamber
// and party, where they are known.
func Accounts(
	ctx context.Context, run *results.Run, in results.Input, score string, by []string,
) (*finding.Finding, error) {
	columns := table.Keys(by)
	if len(by) == 0 {
		columns = []string{"chamber", accounts.PartyColumn}
	}
	reader, err := readMembers(ctx, run, in, score, columns)
	if err != nil {
		return nil, err
	}
	matching := finding.NewMatching(in.Path)
	members := reader.choose(matching)
	remedy := reader.finder.Before("name accounts by handle, id or bioguide, as the run does")
	if err := matching.Require(fewestPairs, remedy); err != nil {
		return nil, err
	}
	var known []int // the columns that have values
	var names []string
	for c, has := range reader.hasColumn {
		if has {
			known = append(known, c)
			names = append(names, columns[c])
		} else if len(by) > 0 {
			return nil, fault.Inputf("--by: neither %s nor the run's account table has values under %q; "+
				"name another column", in.Path, by[c])
		}
	}

	f := run.NewFinding(findingName("accounts", score), "Accounts against "+score, false)
	plotter := newMemberPlotter(run, members, score)
	compareWithParty(f, members, plotter)
	t := f.NewTable("correlations", "Correlation with φ",
		finding.Texts("by", "group"), finding.Counts("n"), finding.Interval("r"), finding.Reals("party_alone"))
	correlate := func(by string, groups map[string][]member) {
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			group := groups[name]
			t.Add(by, name, len(group), stats.Correlation(phisAndScores(group)), partyAlone(group))
		}
	}
	panels := map[string][]member{"all": members}
	correlate("", panels)
	for _, c := range known {
		correlate(columns[c], split(members, c))
	}
	if len(known) > 1 {
		correlate(strings.Join(names, ", "), split(members, known...))
	}
	placed := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !m.IsPlaced() })
	if len(placed) > 0 {
		correlate("status", map[string][]member{model.Placed.String(): placed})
	}
	listOutliers(f, members)
	f.AddMatching(matching)
	f.Notef("%d of the run's %d fitted or placed accounts have a score. Intervals are Fisher's, at 95%%. "+
		"Party alone is the correlation of the scores with their party's mean, which needs no model: "+
		"only a correlation within a party shows that φ holds more than the party label.",
		len(members), len(run.Fitted()))

	// The first column with few enough groups gives the panels. Party is shown by colour.
	const mostPanels = 6
	for _, c := range known {
		if groups := split(members, c); columns[c] != accounts.PartyColumn && len(groups) <= mostPanels {
			panels = groups
			break
		}
	}
	f.Figures = append(f.Figures, plotter.byGroup(f.Name, panels))
	return f, nil
}

// split groups the members who have a value in all the columns.
func split(members []member, columns ...int) map[string][]member {
	groups := map[string][]member{}
	for _, m := range members {
		var values []string
		for _, c := range columns {
			values = append(values, m.groups[c])
		}
		if !slices.Contains(values, "") {
			name := strings.Join(values, ", ")
			groups[name] = append(groups[name], m)
		}
	}
	return groups
}

func phisAndScores(members []member) (phis, scores []float64) {
	for _, m := range members {
		phis = append(phis, m.Phi)
		scores = append(scores, m.score)
	}
	return phis, scores
}

// byResidual returns the members, the farthest from the regression of score on φ first.
func byResidual(members []member) (sorted []member, intercept, slope float64) {
	phis, scores := phisAndScores(members)
	intercept, slope = stat.LinearRegression(phis, scores, nil, false)
	distance := func(m member) float64 { return math.Abs(m.score - intercept - slope*m.Phi) }
	sorted = slices.Clone(members)
	slices.SortStableFunc(sorted, func(a, b member) int { return cmp.Compare(distance(b), distance(a)) })
	return sorted, intercept, slope
}

// listOutliers adds a table of the largest residuals, and exports every pair.
func listOutliers(f *finding.Finding, members []member) {
	const listed = 10
	sorted, intercept, slope := byResidual(members)
	t := f.NewTable("outliers", "The largest outliers from the regression of the score on φ",
		finding.Texts("account", "party"), finding.Reals("phi", "score", "expected", "residual"),
		finding.Texts("status"))
	sorted = slices.DeleteFunc(sorted, func(m member) bool { return !m.public })
	for _, m := range sorted[:min(listed, len(sorted))] {
		t.Add(m.Account, m.Party, m.Phi, m.score, intercept+slope*m.Phi, m.score-intercept-slope*m.Phi,
			m.Status.String())
	}
	writePairs := func(w table.Writer) error {
		for _, m := range members {
			w.String(m.Account)
			w.String(m.Party)
			w.Number(m.Phi)
			w.Number(m.score)
			w.String(m.Status.String())
		}
		return nil
	}
	columns := slices.Concat(t.Columns[:4], finding.Texts("status"))
	f.Exports = append(f.Exports, finding.Export{Name: "pairs", Columns: columns, Fill: writePairs})
}
