package reach

import (
	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// ThetaScan is where peaks in θ are looked for: six prior sds either way.
var ThetaScan = lattice.Spanning(-6, 6, 0.5)

// PlaneStart is where a peak in the plane is climbed from. A scan would cost a section at
// each of its nodes.
var PlaneStart = lattice.Spanning(0, 0, 0.5)

// Tables serves any number of goroutines, each through its own User.
type Tables struct{ all, pilot *table }

// NewTables returns empty tables, which fill as they are read. The pilot is like the draws.
func NewTables(draws []model.Draw, pilot model.Draw) Tables {
	return Tables{newTable(draws), newTable([]model.Draw{pilot})}
}

// User is the part of a model.Density that is the same in every family.
type User struct {
	// All reads every draw, and Pilot just one. Pilot finds the few nodes that a
	// user needs, at a hundredth of the cost of searching with all.
	All, Pilot *Reader
	// SlopeSum is Σ y_j b_j, over the user's counts y.
	SlopeSum []float64
	// Shape holds the density of θ that was last located.
	Shape lattice.Locator
}

// NewUser returns a User for one goroutine.
func (t Tables) NewUser() User {
	return User{All: newReader(t.all), Pilot: newReader(t.pilot), SlopeSum: make([]float64, len(t.all.draws))}
}

// Draws returns the number of draws.
func (u *User) Draws() int { return len(u.SlopeSum) }

// SumSlopes sets SlopeSum.
func (u *User) SumSlopes(row model.Row) { u.All.SumSlopes(u.SlopeSum, nil, row) }

// SumSlopes sets first and second to Σ y_j b_j on the two axes. second is nil on a line.
func (r *Reader) SumSlopes(first, second []float64, row model.Row) {
	clear(first)
	clear(second)
	for i, j := range row.Accounts {
		vec.AddScaled(first, float64(row.Count(i)), r.account(r.slope, j))
		if second != nil {
			vec.AddScaled(second, float64(row.Count(i)), r.account(r.slope2, j))
		}
	}
}

// AddIntercepts adds Σ y_j a_j to dst.
func (u *User) AddIntercepts(dst []float64, row model.Row) {
	for i, j := range row.Accounts {
		vec.AddScaled(dst, float64(row.Count(i)), u.All.account(u.All.intercept, j))
	}
}
