package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

const accountAxis = "Position (φ), from left to right"

// group is some accounts, from left to right.
type group struct {
	name     string
	accounts []model.AccountEstimate
}

func (g group) phis() (phis []float64) {
	for _, a := range g.accounts {
		phis = append(phis, a.Phi)
	}
	return phis
}

func (g group) median() float64 { return stats.Middle(g.phis()) }

// lateness is 1 for a group of leftovers, which is shown last.
func (g group) lateness() int {
	if g.name == "" || strings.Contains(strings.ToLower(g.name), "other") {
		return 1
	}
	return 0
}

// groupBy returns the groups, the largest first. Those beyond the most are joined.
func groupBy(accounts []model.AccountEstimate, most int, key func(model.AccountEstimate) string) (groups []group) {
	members := map[string][]model.AccountEstimate{}
	for _, a := range accounts {
		members[key(a)] = append(members[key(a)], a)
	}
	bySize := func(a, b string) int { return cmp.Or(len(members[b])-len(members[a]), cmp.Compare(a, b)) }
	for i, name := range slices.SortedFunc(maps.Keys(members), bySize) {
		if i < most {
			groups = append(groups, group{name, members[name]})
		} else {
			groups[most-1] = group{"All others", append(groups[most-1].accounts, members[name]...)}
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.accounts, byPosition)
	}
	return groups
}

func byMedian(a, b group) int                   { return cmp.Compare(a.median(), b.median()) }
func byPosition(a, b model.AccountEstimate) int { return cmp.Compare(a.Phi, b.Phi) }
func partyOf(a model.AccountEstimate) string    { return a.Party }

// accountDots draws accounts with their intervals, given the height of each. It names only
// the public ones.
func accountDots(
	run *results.Run, parties figure.Parties, accounts []model.AccountEstimate, size float64, y func(i int) float64,
) []figure.Layer {
	return parties.Dots(accounts, size, func(i int) figure.Point {
		a := accounts[i]
		point := figure.Point{X: a.Phi, Y: y(i), Lo: a.PhiLo, Hi: a.PhiHi}
		if run.IsPublic(a) {
			point.Text = a.Account
		}
		return point
	})
}

// span returns an axis that holds every account's interval.
func span(accounts []model.AccountEstimate) figure.Axis {
	var lo, hi float64
	for _, a := range accounts {
		if !math.IsNaN(a.PhiLo + a.PhiHi) {
			lo, hi = min(lo, a.PhiLo), max(hi, a.PhiHi)
		}
	}
	margin := 0.03 * (hi - lo)
	return figure.Axis{Min: lo - margin, Max: hi + margin}
}

func scaleSection(run *results.Run, parties figure.Parties, users *Census) *finding.Finding {
	s := section("scale", "Accounts on the scale")
	who := "in stage one's sample"
	if run.Fit.Scale == model.AllUsers {
		who = "of the file that the fit was made from"
	}
	s.Notef("Zero is the average user %s, and the unit is those users' standard deviation.", who)
	if run.CountPlaced() > 0 {
		s.Notef("A ring is an account that was placed on the scale by its followers, and did not shape it. One that " +
			"the account table does not list may be a private person, so this page does not name it.")
	}
	s.Figures = []figure.Figure{partyFigure(run, parties), namedFigure(run, parties)}
	if run.Fit.InPlane() {
		s.Notef("This fit has two dimensions. The map shows both, and every other figure the first.")
		s.Figures = slices.Insert(s.Figures, 0, mapFigure(run, parties, users))
	}
	return s
}

func partyFigure(run *results.Run, parties figure.Parties) figure.Figure {
	const mostTypes = 8
	f := figure.Figure{
		Name: "accounts", Stacked: true,
		Caption: "The accounts with their 95% intervals, ranked within each row. A black bar marks the row's median.",
	}
	fitted, column := run.Fitted(), typeColumn(run)
	types := groupBy(fitted, mostTypes, func(a model.AccountEstimate) string { return run.Detail(a, column) })
	slices.SortStableFunc(types, func(a, b group) int { return a.lateness() - b.lateness() })
	for _, kind := range types {
		panel := partyPanel(run, parties, kind.accounts)
		rows := float64(len(panel.Y.Rows))
		panel.Height = max(24*rows, min(260/float64(len(types)), 100*rows))
		panel.X = span(fitted)
		panel.Title = kind.name
		if len(types) > 1 {
			panel.Title = cmp.Or(kind.name, "No "+column)
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Panels[0].Layers = append(parties.Key(fitted), f.Panels[0].Layers...)
	f.Panels[len(f.Panels)-1].X.Label = accountAxis
	return f
}

// partyPanel gives each party of some accounts a row, from left to right.
func partyPanel(run *results.Run, parties figure.Parties, accounts []model.AccountEstimate) figure.Panel {
	const mostRows = 24
	unnamed := "No party"
	if len(parties.Names) == 0 {
		unnamed = "All"
	}
	panel := figure.Panel{Layers: []figure.Layer{figure.Guide(0)}}
	medians := figure.Layer{Mark: figure.Notches, Ink: figure.Black}
	groups := groupBy(accounts, mostRows, partyOf)
	slices.SortStableFunc(groups, byMedian)
	for i, g := range groups {
		row, n := float64(i), float64(len(g.accounts))
		spread := min(0.8, 0.06*n)
		height := func(rank int) float64 { return row + spread*((float64(rank)+0.5)/n-0.5) }
		panel.Y.Rows = append(panel.Y.Rows, plain.Sprintf("%.18s (%d)", cmp.Or(g.name, unnamed), len(g.accounts)))
		panel.Layers = append(panel.Layers, accountDots(run, parties, g.accounts, 1.3, height)...)
		medians.Add(figure.Point{X: g.median(), Y: row, Lo: row - 0.35, Hi: row + 0.35})
	}
	panel.Layers = append(panel.Layers, medians)
	return panel
}

func mostFollowed(accounts []model.AccountEstimate) []model.AccountEstimate {
	return slices.SortedStableFunc(slices.Values(accounts), func(a, b model.AccountEstimate) int {
		return b.Followers - a.Followers
	})
}

func namedFigure(run *results.Run, parties figure.Parties) figure.Figure {
	const most = 30
	named := mostFollowed(run.Public(run.Fitted()))
	named = named[:min(len(named), most)]
	slices.SortStableFunc(named, byPosition)
	panel := figure.Panel{X: span(run.Fitted())}
	panel.X.Label = accountAxis
	for _, a := range named {
		name := displayName(run, a)
		if a.Party != "" && utf8.RuneCountInString(name+a.Party) < 24 {
			name += " (" + a.Party + ")"
		}
		panel.Y.Rows = append(panel.Y.Rows, name)
	}
	panel.Layers = slices.Concat(parties.Key(named), []figure.Layer{figure.Guide(0)},
		accountDots(run, parties, named, 2.2, func(i int) float64 { return float64(i) }))
	return figure.Figure{
		Name: "most-followed", Panels: []figure.Panel{panel},
		Caption: plain.Sprintf("The %d most followed accounts, with 95%% intervals. "+
			"An interval may be shorter than its dot.", len(named)),
	}
}
