// Package grid sizes the fixed quadrature on which the marginal Stan program
// integrates users out. No one grid suits all data: a user with 500 follows has
// a posterior sd near 0.04, and one with a single follow spans the whole scale.
// So it is fitted to the users' posteriors at a reference draw, with margins.
//
// Package reach defines the terms.
package grid

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

const (
	// drop is how far below its peak a log density is cut, before margins.
	drop = 10
	// The widest steps in scales of a density, which leave errors of
	// 2 exp(−2π²/step²). θ's errors differ in phase between users, and cancel.
	thetaStep, reachStep = 1.45, 1.2
)

// Grid is a quadrature for one sample.
type Grid struct {
	// Users lists the sample's users group by group.
	Users  []int
	Groups []Group
	Bands  []Band
	// Theta holds the nodes at which G is computed, ascending. On a line they are the union
	// of the groups'. In the plane they are those of the first axis, and Theta2 holds as many
	// of the second: G is computed at each pair, and interpolated to the groups' nodes.
	Theta, Theta2 []float64
	// Knots are the reaches at which A is computed.
	Knots []float64
	// Reference is the draw that the grid was fitted to.
	Reference model.Draw
}

// Group is a run of users with one degree, and the θ nodes that they share.
type Group struct {
	Users, Degree int
	// Theta2 is the second axis, in the plane.
	Theta, Theta2 lattice.Window
}

// Band is a run of degrees, and the reach nodes that they share.
type Band struct {
	Degrees []int
	Reach   lattice.Window
}

// Margins say how far the parameters may stray from the reference draw.
type Margins struct {
	// Shift widens every window, in units of θ and of reach.
	Shift float64
	// Sharpening, at least 1, divides every step.
	Sharpening float64
}

// extent is the interval that a density fills, and the widest step that suits it.
type extent struct{ lo, hi, step float64 }

var nowhere = extent{math.Inf(1), math.Inf(-1), math.Inf(1)}

func extentOf(shape *lattice.Locator, step float64, m Margins) extent {
	lo, hi := shape.Bulk(drop)
	return extent{lo - m.Shift, hi + m.Shift, step * shape.Scale() / m.Sharpening}
}

func (e extent) union(other extent) extent {
	return extent{min(e.lo, other.lo), max(e.hi, other.hi), min(e.step, other.step)}
}

func (e extent) holding(x float64) extent { return e.union(extent{x, x, e.step}) }

func (e extent) width() float64 { return e.hi - e.lo }

func (e extent) window() lattice.Window { return lattice.Spanning(e.lo, e.hi, e.step) }

// member is a user of the sample.
type member struct {
	user, degree  int
	slopeSum      r2.Vec
	theta, theta2 extent
}

// space is what a grid does in one way on a line, and in another in the plane.
type space interface {
	// locate returns a user's sum of slopes and their extents.
	locate(model.Row) member
	// enclose returns the group that spans the extents, and what it costs in Stan.
	enclose(users int, theta, theta2 extent) (group Group, cost int)
	// finish sets the grid's nodes and its terms in the reach, once it has its groups.
	finish(*Grid)
}

// Plan returns the grid for a sample, whose users must each follow something.
func Plan(sample *model.Follows, reference model.Draw, margins Margins) *Grid {
	var s space
	if reference.InPlane() {
		s = newPlane(reference, margins)
	} else {
		s = line{distance.NewDensity(reference), margins}
	}
	members := make([]member, sample.Len())
	for i := range members {
		members[i] = s.locate(sample.Row(i))
		members[i].user, members[i].degree = i, sample.Degree(i)
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.degree, b.degree) })

	g := &Grid{Reference: reference}
	for from, to := 0, 0; from < len(members); from = to {
		for to < len(members) && members[to].degree == members[from].degree {
			to++
		}
		groups, _ := partition(s, members[from:to])
		g.Groups = append(g.Groups, groups...)
	}
	for _, m := range members {
		g.Users = append(g.Users, m.user)
	}
	s.finish(g)
	return g
}

const (
	// groupCost is the fixed cost of a group on a line, in users × nodes.
	groupCost = 800
	// largestTilt bounds the range of a group's slope sums times half its window's
	// width. The Stan program takes exp of that, and the parameters will move.
	largestTilt = 150
)

// partition sorts users of one degree along their widest axis and halves them, until they
// are alike enough and narrower windows no longer repay the extra groups.
func partition(s space, members []member) (groups []Group, cost int) {
	theta, theta2, sums, sums2 := nowhere, nowhere, nowhere, nowhere
	for _, m := range members {
		theta, theta2 = theta.union(m.theta), theta2.union(m.theta2)
		sums, sums2 = sums.holding(m.slopeSum.X), sums2.holding(m.slopeSum.Y)
	}
	widest := r2.Vec{X: 1}
	if sums2.width() > sums.width() {
		widest = r2.Vec{Y: 1}
	}
	slices.SortStableFunc(members, func(a, b member) int {
		return cmp.Compare(r2.Dot(a.slopeSum, widest), r2.Dot(b.slopeSum, widest))
	})
	whole, cost := s.enclose(len(members), theta, theta2)
	whole.Users, whole.Degree = len(members), members[0].degree
	unalike := (sums.width()*theta.width()+sums2.width()*theta2.width())/2 > largestTilt
	if unalike || cost > 2*groupCost && len(members) > 1 {
		left, leftCost := partition(s, members[:len(members)/2])
		right, rightCost := partition(s, members[len(members)/2:])
		if unalike || leftCost+rightCost < cost {
			return append(left, right...), leftCost + rightCost
		}
	}
	return []Group{whole}, cost
}
