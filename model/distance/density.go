package distance

import (
	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/reach"
)

// tables holds A and G, for any number of goroutines.
type tables struct {
	reach.Tables
	// profiles holds G_k(θ) by k and then θ: for all draws, and for the pilot.
	profiles, pilotProfiles []lattice.Memo[reach.Profile]
}

func newTables(draws []model.Draw) *tables {
	degrees := len(draws[0].Phi) + 1
	return &tables{
		Tables:        reach.NewTables(draws, draws[0]),
		profiles:      make([]lattice.Memo[reach.Profile], degrees),
		pilotProfiles: make([]lattice.Memo[reach.Profile], degrees),
	}
}

// Density implements model.Density.
type Density struct {
	reach.User
	*tables
	degree int
}

// NewDensity returns a density with tables of its own.
func NewDensity(draws ...model.Draw) *Density { return newTables(draws).newDensity() }

func (t *tables) newDensity() *Density { return &Density{User: t.NewUser(), tables: t} }

// Set implements model.Density.
func (u *Density) Set(row model.Row) {
	u.degree = len(row.Accounts)
	u.SumSlopes(model.Row{Accounts: row.Accounts})
}

// Likelihood returns that of a user of some degree, at θ.
func Likelihood(r *reach.Reader, degree int, theta model.Position) reach.Likelihood {
	column := r.Column(theta)
	return reach.Likelihood{
		Column: column, Picks: float64(degree), Cost: func(s float64) []float64 { return r.Cost(column, s) },
	}
}

func (u *Density) profile(r *reach.Reader, byDegree []lattice.Memo[reach.Profile], theta float64) *reach.Profile {
	memo := &byDegree[u.degree]
	if p := memo.Load(theta); p != nil {
		return p
	}
	return memo.Store(theta, r.Integrate(Likelihood(r, u.degree, model.Position{X: theta})))
}

// Locate implements model.Density.
func (u *Density) Locate() (w lattice.Window, peak float64) {
	return u.Shape.Locate(func(theta float64) float64 {
		return u.profile(u.Pilot, u.pilotProfiles, theta).LogG[0] + theta*u.SlopeSum[0]
	}, reach.ThetaScan)
}

// LogDensity sets dst[d] to log p(follows, θ | draw d) − Σ_F a_j.
func (u *Density) LogDensity(dst []float64, theta float64) {
	vec.AddScaledTo(dst, u.profile(u.All, u.profiles, theta).LogG, theta, u.SlopeSum)
}

// Interest implements model.Density.
func (u *Density) Interest(theta float64) (beta, betaSquared []float64) {
	p := u.profile(u.All, u.profiles, theta)
	return p.Beta, p.BetaSquared
}

// Given implements model.Density.
func (u *Density) Given(theta model.Position) (logTotal float64, ofReach func(float64) float64) {
	return Likelihood(u.Pilot, u.degree, theta).First()
}
