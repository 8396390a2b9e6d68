package counts

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/reach"
)

// Tabulate implements model.Family.
func (Family) Tabulate(draws []model.Draw) func() model.Density {
	newDensity := tabulate(draws)
	return func() model.Density { return newDensity() }
}

func tabulate(draws []model.Draw) func() *density {
	shifted, dispersion := slices.Clone(draws), make([]float64, len(draws))
	for d, draw := range draws {
		shifted[d].Alpha = slices.Clone(draw.Alpha)
		floats.AddConst(-math.Log(draw.Dispersion), shifted[d].Alpha)
		dispersion[d] = draw.Dispersion
	}
	tables := reach.NewTables(shifted, shifted[0])
	return func() *density {
		return &density{User: tables.NewUser(), dispersion: dispersion, cost: make([]float64, len(draws))}
	}
}

// density implements model.Density.
type density struct {
	reach.User
	dispersion []float64

	// total is the sum of the user's counts.
	total float64
	// byBit[b] lists the accounts whose count has bit b set, so that a few
	// products give the sum over counts.
	byBit [32][]uint32
	// profiles holds the user's own G, by θ.
	profiles map[float64]*reach.Profile
	cost     []float64
}

func (u *density) Set(row model.Row) {
	u.SumSlopes(row)
	u.total = row.Total()
	u.profiles = map[float64]*reach.Profile{}
	clear(u.byBit[:])
	for i, j := range row.Accounts {
		for rest := row.Count(i); rest != 0; rest &= rest - 1 {
			bit := bits.TrailingZeros32(rest)
			u.byBit[bit] = append(u.byBit[bit], j)
		}
	}
}

func (u *density) likelihood(r *reach.Reader, theta model.Position) reach.Likelihood {
	column := r.Column(theta)
	return reach.Likelihood{Column: column, Picks: u.total, Cost: func(s float64) []float64 {
		shared := r.Cost(column, s)
		cost := floats.MulTo(u.cost[:len(shared)], u.dispersion[:len(shared)], shared)
		for bit, accounts := range u.byBit {
			if accounts != nil {
				r.AddCost(cost, float64(uint32(1)<<bit), accounts, column, s)
			}
		}
		return cost
	}}
}

func (u *density) profile(theta float64) *reach.Profile {
	if u.profiles[theta] == nil {
		u.profiles[theta] = u.All.Integrate(u.likelihood(u.All, model.Position{X: theta}))
	}
	return u.profiles[theta]
}

func (u *density) Locate() (w lattice.Window, peak float64) {
	return u.Shape.Locate(func(theta float64) float64 {
		return u.Pilot.Integrate(u.likelihood(u.Pilot, model.Position{X: theta})).LogG[0] + theta*u.SlopeSum[0]
	}, reach.ThetaScan)
}

func (u *density) LogDensity(dst []float64, theta float64) {
	floats.AddScaledTo(dst, u.profile(theta).LogG, theta, u.SlopeSum)
}

func (u *density) Interest(theta float64) (beta, betaSquared []float64) {
	p := u.profile(theta)
	return p.Beta, p.BetaSquared
}

func (u *density) Given(theta model.Position) (logTotal float64, ofReach func(float64) float64) {
	return u.likelihood(u.Pilot, theta).First()
}
