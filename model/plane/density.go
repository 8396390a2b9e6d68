package plane

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/reach"
)

// Density implements model.Density for one axis, with the other integrated out.
//
// Across that other axis the pilot's density is summed node by node. A draw multiplies it by
// exp(δ), its departure, so the draw's integral is the pilot's times E[exp δ]. The log of that
// is taken as E[δ] + Var[δ]/2, from δ at one sd either side of the mean. That is exact where
// the section is normal and δ a line.
type Density struct {
	*user
	// Shape holds the pilot's density that was last located, with this axis as X.
	Shape    lattice.Plane
	isSecond bool

	mean, slope, beta, betaSquared []float64
}

// NewDensity returns a density with tables of its own.
func NewDensity(draws ...model.Draw) *Density { return newTables(draws).newDensity() }

func (t *tables) newDensity() *Density { return &Density{user: t.newUser()} }

// Second implements model.PlaneDensity.
func (u *Density) Second() model.Density { return &Density{user: u.newUser(), isSecond: true} }

// position returns the θ of a point of Shape.
func (u *Density) position(p r2.Vec) model.Position {
	if u.isSecond {
		return model.Position{X: p.Y, Y: p.X}
	}
	return p
}

// Set implements model.Density.
func (u *Density) Set(row model.Row) { u.set(row) }

// SlopeSum returns the sum of the user's slopes, under the pilot.
func (u *Density) SlopeSum() r2.Vec { return u.slopeSum }

// Locate implements model.Density.
func (u *Density) Locate() (w lattice.Window, peak float64) {
	return u.Shape.Locate(func(p r2.Vec) float64 { return u.logPilot(u.position(p)) }, reach.PlaneStart)
}

// LogDensity sets dst[d] to log p(follows, θ | draw d) − Σ_F a_j, for θ on this axis.
func (u *Density) LogDensity(dst []float64, theta float64) {
	section := u.Shape.Section(theta)
	u.depart(section)
	ofPilot := section.LogIntegral()
	for d, slope := range u.slope {
		dst[d] = ofPilot + u.mean[d] + slope*slope/2
	}
}

// depart sets mean and slope to each draw's E[δ] in a section, and δ's rise over one sd. It
// returns the section's own mean and sd.
func (u *Density) depart(section *lattice.Section) (centre, sd float64) {
	centre, sd = section.MeanStdDev()
	u.mean, u.slope = vec.Resize(u.mean, u.draws), vec.Resize(u.slope, u.draws)
	u.logDeparture(u.mean, u.position(r2.Vec{X: section.X, Y: centre - sd}))
	u.logDeparture(u.slope, u.position(r2.Vec{X: section.X, Y: centre + sd}))
	floats.Sub(u.slope, u.mean)
	floats.Scale(0.5, u.slope)
	floats.Add(u.mean, u.slope)
	return centre, sd
}

// Across implements model.PlaneDensity. A line δ shifts a normal density by its slope.
func (u *Density) Across(theta float64) (section *lattice.Section, shifts []float64) {
	section = u.Shape.Section(theta)
	_, sd := u.depart(section)
	return section, floats.ScaleTo(u.mean, sd, u.slope)
}

// Interest implements model.Density. A draw moves the section by slope sds, and β with it.
// β's variance is the pilot's.
func (u *Density) Interest(theta float64) (beta, betaSquared []float64) {
	section := u.Shape.Section(theta)
	centre, sd := u.depart(section)
	var mean, meanSquare, perSD float64
	for p, log := range section.Nodes() {
		share, at := math.Exp(log), u.pilotAt(u.position(p))
		mean += share * at.beta
		meanSquare += share * at.betaSquared
		perSD += share * at.beta * (p.Y - centre) / sd
	}
	u.beta, u.betaSquared = vec.Resize(u.beta, u.draws), vec.Resize(u.betaSquared, u.draws)
	u.betaDeparture(u.beta, u.position(r2.Vec{X: theta, Y: centre}))
	for d, slope := range u.slope {
		u.beta[d] += mean + slope*perSD
		u.betaSquared[d] = u.beta[d]*u.beta[d] + meanSquare - mean*mean
	}
	return u.beta, u.betaSquared
}

// Given implements model.Density.
func (u *Density) Given(theta model.Position) (logTotal float64, ofReach func(float64) float64) {
	return distance.Likelihood(u.Pilot, u.degree, theta).First()
}
