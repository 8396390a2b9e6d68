package plane

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/reach"
)

// coarseStep is the spacing of the departures.
const coarseStep = 0.5

// tables holds G_k(θ), as package distance defines it, for any number of goroutines.
//
// Every draw's G at every node that a keen user needs would take gigabytes. So G is exact
// for a pilot, which is the mean draw. Each draw's departure from the pilot is small and
// smooth, and is interpolated between a few nodes. Its errors differ in sign between draws.
type tables struct {
	reach.Tables
	draws int
	// pilots and departures are by k, and then by θ.
	pilots     []lattice.PlaneMemo[pilot]
	departures []lattice.PlaneMemo[departure]
}

// pilot is a [reach.Profile] of the mean draw.
type pilot struct{ logG, beta, betaSquared float64 }

// departure holds each draw's log G and E[β | θ], less the pilot's.
type departure struct{ logG, beta []float64 }

func newTables(draws []model.Draw) *tables {
	degrees := len(draws[0].Phi) + 1
	return &tables{
		Tables: reach.NewTables(draws, pilotOf(draws)), draws: len(draws),
		pilots: make([]lattice.PlaneMemo[pilot], degrees), departures: make([]lattice.PlaneMemo[departure], degrees),
	}
}

func pilotOf(draws []model.Draw) model.Draw {
	if len(draws) == 1 {
		return draws[0]
	}
	return model.MeanDraw(draws)
}

// user reads the tables for one goroutine, and one user after another.
type user struct {
	reach.User
	*tables
	degree int
	// slopeSum is the pilot's sum of the user's slopes, and firstSums and secondSums each
	// draw's less that.
	slopeSum              r2.Vec
	firstSums, secondSums []float64
}

func (t *tables) newUser() *user {
	return &user{
		User: t.NewUser(), tables: t, firstSums: make([]float64, t.draws), secondSums: make([]float64, t.draws),
	}
}

func (u *user) set(row model.Row) {
	row.Counts = nil
	u.degree = len(row.Accounts)
	u.Pilot.SumSlopes(u.firstSums[:1], u.secondSums[:1], row)
	u.slopeSum = r2.Vec{X: u.firstSums[0], Y: u.secondSums[0]}
	u.All.SumSlopes(u.firstSums, u.secondSums, row)
	floats.AddConst(-u.slopeSum.X, u.firstSums)
	floats.AddConst(-u.slopeSum.Y, u.secondSums)
}

func (u *user) pilotAt(theta model.Position) *pilot {
	memo := &u.pilots[u.degree]
	if p := memo.Load(theta); p != nil {
		return p
	}
	p := u.Pilot.Integrate(distance.Likelihood(u.Pilot, u.degree, theta))
	return memo.Store(theta, &pilot{p.LogG[0], p.Beta[0], p.BetaSquared[0]})
}

// logPilot returns the user's log density under the pilot.
func (u *user) logPilot(theta model.Position) float64 {
	return u.pilotAt(theta).logG + r2.Dot(theta, u.slopeSum)
}

func (u *user) departureAt(node model.Position) *departure {
	memo := &u.departures[u.degree]
	if d := memo.Load(node); d != nil {
		return d
	}
	all, mean := u.All.Integrate(distance.Likelihood(u.All, u.degree, node)), u.pilotAt(node)
	floats.AddConst(-mean.logG, all.LogG)
	floats.AddConst(-mean.beta, all.Beta)
	return memo.Store(node, &departure{all.LogG, all.Beta})
}

// logDeparture sets dst to the user's log density under each draw, less that under the pilot.
func (u *user) logDeparture(dst []float64, theta model.Position) {
	u.interpolate(dst, theta, func(d *departure) []float64 { return d.logG })
	vec.AddScaled(dst, theta.X, u.firstSums)
	vec.AddScaled(dst, theta.Y, u.secondSums)
}

// betaDeparture sets dst to E[β | θ] under each draw, less that under the pilot.
func (u *user) betaDeparture(dst []float64, theta model.Position) {
	u.interpolate(dst, theta, func(d *departure) []float64 { return d.beta })
}

func (u *user) interpolate(dst []float64, theta model.Position, part func(*departure) []float64) {
	clear(dst)
	if u.draws == 1 { // it is the pilot
		return
	}
	for node, weight := range lattice.Bicubic(theta, coarseStep) {
		vec.AddScaled(dst, weight, part(u.departureAt(node)))
	}
}
