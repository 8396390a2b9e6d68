package grid

import (
	"maps"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/plane"
)

// inPlane is the space of two dimensions. The nodes that its keen users need would be
// thousands, each with a sum over all accounts. But log G changes on the scale of the
// distances between accounts, so it is computed on a coarse table and interpolated.
type inPlane struct {
	density   *plane.Density
	reference model.Draw
	margins   Margins
	// byDegree holds the positions at which the users located so far may stand.
	byDegree probes
}

func newPlane(reference model.Draw, margins Margins) *inPlane {
	return &inPlane{plane.NewDensity(reference), reference, margins, probes{}}
}

// locate takes the first axis's step from the margin, and the second's from the sections.
func (p *inPlane) locate(row model.Row) member {
	u := p.density
	u.Set(row)
	u.Locate()
	m := member{slopeSum: u.SlopeSum(), theta: extentOf(&u.Shape.Locator, thetaStep, p.margins), theta2: nowhere}
	top := floats.Max(u.Shape.Logs)
	for i, log := range u.Shape.Logs {
		left := drop - (top - log)
		if left <= 0 {
			continue
		}
		section := u.Shape.Section(u.Shape.Node(i))
		lo, hi := section.Bulk(left)
		// A step matters less where there is less mass.
		step := thetaStep * section.Scale() * math.Sqrt(drop/left) / p.margins.Sharpening
		m.theta2 = m.theta2.union(extent{lo - p.margins.Shift, hi + p.margins.Shift, step})
		for _, y := range []float64{lo, (lo + hi) / 2, hi} {
			p.byDegree.add(len(row.Accounts), model.Position{X: nearestProbe(section.X), Y: nearestProbe(y)})
		}
	}
	return m
}

func nearestProbe(x float64) float64 { return math.Round(x/(2*probeStep)) * 2 * probeStep }

// enclose counts the cost in the units of groupCost: the interpolation, an exponential for
// each cell, and for each user one for each node and a product with the cells.
func (*inPlane) enclose(users int, theta, theta2 extent) (group Group, cost int) {
	// The errors of wide posteriors do not cancel, since they all peak near the same node.
	const widestStep = 0.5
	theta.step, theta2.step = min(theta.step, widestStep), min(theta2.step, widestStep)
	group.Theta, group.Theta2 = theta.window(), theta2.window()
	nodes, cells := group.Theta.Len()+group.Theta2.Len(), group.Theta.Len()*group.Theta2.Len()
	return group, 4*groupCost + 3*cells + users*(2*nodes+cells/7)
}

func (p *inPlane) finish(g *Grid) {
	theta, theta2 := nowhere, nowhere
	for _, group := range g.Groups {
		theta = theta.holding(group.Theta.Lo()).holding(group.Theta.Hi())
		theta2 = theta2.holding(group.Theta2.Lo()).holding(group.Theta2.Hi())
	}
	side := int(math.Ceil(max(stretched(theta).width(), stretched(theta2).width())*p.margins.Sharpening/tableStep)) + 1
	g.Theta, g.Theta2 = tableNodes(theta, side), tableNodes(theta2, side)
	g.Bands = planBands(p.density.Pilot, p.byDegree, p.margins)
	everywhere := map[model.Position]bool{}
	for _, positions := range p.byDegree {
		maps.Copy(everywhere, positions)
	}
	g.Knots = planKnots(p.density.Pilot, g.Bands, slices.Collect(maps.Keys(everywhere)), p.margins)
}

// The table's nodes are even in core · asinh(θ / core), so they thin out beyond core, where
// there are few users.
const core, tableStep = 2.5, 0.42

func stretched(e extent) extent {
	return extent{lo: core * math.Asinh(e.lo/core), hi: core * math.Asinh(e.hi/core)}
}

func tableNodes(e extent, n int) []float64 {
	nodes := floats.Span(make([]float64, n), stretched(e).lo, stretched(e).hi)
	for i, x := range nodes {
		nodes[i] = core * math.Sinh(x/core)
	}
	return nodes
}

// TableWeights returns the weight of each of an axis's nodes in the value at x: that of
// Lagrange's polynomial through the nearest few, as many on each side. A lopsided one would
// overshoot near the table's ends, where an optimiser would find it out.
func TableWeights(nodes []float64, x float64) []float64 {
	const nearest = 12
	above := min(max(sort.SearchFloat64s(nodes, x), 1), len(nodes)-1)
	each := min(nearest/2, above, len(nodes)-above)
	weights := make([]float64, len(nodes))
	copy(weights[above-each:], lagrange(nodes[above-each:above+each], x))
	return weights
}
