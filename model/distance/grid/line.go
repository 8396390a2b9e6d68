package grid

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

// line is the space of one dimension, where G is computed at the groups' own nodes.
type line struct {
	density *distance.Density
	margins Margins
}

func (l line) locate(row model.Row) member {
	u := l.density
	u.Set(row)
	u.Locate()
	return member{slopeSum: r2.Vec{X: u.SlopeSum[0]}, theta: extentOf(&u.Shape, thetaStep, l.margins)}
}

// enclose rounds the step down to a power of two, so that groups share nodes.
func (line) enclose(users int, theta, _ extent) (group Group, cost int) {
	theta.step = math.Exp2(math.Floor(math.Log2(theta.step)))
	group.Theta = theta.window()
	return group, groupCost + users*group.Theta.Len()
}

func (l line) finish(g *Grid) {
	nodes, byDegree := map[float64]bool{}, probes{}
	for _, group := range g.Groups {
		for i := range group.Theta.Len() {
			nodes[group.Theta.Node(i)] = true
		}
		lo, hi := group.Theta.Lo()+l.margins.Shift, group.Theta.Hi()-l.margins.Shift
		for i := math.Round(lo / probeStep); i <= math.Round(hi/probeStep); i++ {
			byDegree.add(group.Degree, model.Position{X: i * probeStep})
		}
	}
	g.Theta = slices.Sorted(maps.Keys(nodes))
	g.Bands = planBands(l.density.Pilot, byDegree, l.margins)

	var everywhere []model.Position
	span := lattice.Spanning(g.Theta[0], g.Theta[len(g.Theta)-1], 2*probeStep)
	for i := range span.Len() {
		everywhere = append(everywhere, model.Position{X: span.Node(i)})
	}
	g.Knots = planKnots(l.density.Pilot, g.Bands, everywhere, l.margins)
}
