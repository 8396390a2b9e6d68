package groups

import (
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
)

func (g *group) mean() stats.Estimate { return stats.Normal(g.Mean.Value, g.Mean.SE()) }

func (g *group) right() stats.Estimate {
	return stats.ShareWithSE(g.Right.Value, g.Right.SE(), len(g.users))
}

func addMeans(f *finding.Finding, groups []*group) {
	t := f.NewTable("means", "The mean and sd of θ",
		finding.Texts("group"), finding.Counts("users"), finding.Interval("mean"), finding.Interval("sd"))
	for _, g := range groups {
		t.Add(g.name, len(g.users), g.mean(), stats.LogNormal(g.SD.Value, g.SD.SE()))
	}
	f.Notef("These come from the users' follows by latent regression, so they are free of the pull towards zero " +
		"that scores have. The 95%% intervals include the fit's uncertainty, and treat a group as a random sample " +
		"of the people like them who follow these accounts.")
}

func addGaps(f *finding.Finding, pairs []pair) {
	t := f.NewTable("gaps", "The mean of one group less that of another",
		finding.Texts("group", "versus"), finding.Interval("gap"), finding.Reals("se"))
	for _, p := range pairs {
		gap := p.group.Mean.Minus(p.versus.Mean)
		t.Add(p.group.name, p.versus.name, stats.Normal(gap.Value, gap.SE()), gap.SE())
	}
	if len(pairs) > 1 {
		f.Notef("The gaps' intervals are not widened for their number.")
	}
}

func addShares(f *finding.Finding, groups []*group, c cut) {
	t := f.NewTable("shares", "The share on either side of "+c.name,
		finding.Texts("group"), finding.Interval("left"), finding.Interval("right"))
	for _, g := range groups {
		right := g.right()
		t.Add(g.name, stats.Estimate{Value: 1 - right.Value, Lo: 1 - right.Hi, Hi: 1 - right.Lo}, right)
	}
	if c.isAccount {
		f.Notef("Users' place against an account assumes that their interest in politics is unrelated to their " +
			"position. The means, sds and gaps do not.")
	}
}

func figureOf(groups []*group, c cut) figure.Figure {
	const mostRows = 40
	caption := "Each group's mean position, and its share to the right of " + c.name + ", with 95% intervals."
	if len(groups) > mostRows {
		largest := slices.SortedStableFunc(slices.Values(groups), bySize)[len(groups)-mostRows:]
		groups = slices.DeleteFunc(slices.Clone(groups), func(g *group) bool { return !slices.Contains(largest, g) })
		caption += plain.Sprintf(" These are the %d largest groups.", mostRows)
	}
	panel := func(x figure.Axis, guide float64, of func(*group) stats.Estimate) figure.Panel {
		p, dots := figure.Panel{X: x}, figure.Layer{Mark: figure.Dots, Ink: figure.Blue, Size: 2.2}
		for row, g := range groups {
			e := of(g)
			p.Y.Rows = append(p.Y.Rows, g.name)
			dots.Add(figure.Point{X: e.Value, Y: float64(row), Lo: e.Lo, Hi: e.Hi})
		}
		p.Layers = []figure.Layer{figure.Guide(guide), dots}
		return p
	}
	return figure.Figure{Name: "groups", Caption: caption, Panels: []figure.Panel{
		panel(figure.Axis{Label: "Mean position (θ)"}, c.position, (*group).mean),
		panel(figure.Axis{Label: "Share to the right", Max: 1}, 0.5, (*group).right),
	}}
}
