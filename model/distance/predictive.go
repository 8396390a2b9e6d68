package distance

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/symmetric"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/reach"
)

// Predict implements model.Family. Summed over every set F of k accounts, exp(Σ_F a_j + θ b_j)
// is e_k(θ), the elementary symmetric polynomial of the accounts' odds. So
//
//	p(F | k) = ∫ exp(Σ_F a_j + θ b_j) G_k(θ) dθ  /  ∫ e_k(θ) G_k(θ) dθ
func (Family) Predict(draws []model.Draw) func() model.Predictive {
	t, degrees := newTables(draws), NewDegrees(draws)
	return func() model.Predictive { return &predictive{Density: t.newDensity(), Degrees: degrees} }
}

// Degrees holds what all users of one degree share, for any number of goroutines.
type Degrees struct {
	draws []model.Draw
	// logSums holds log e_k(θ) by θ's second coordinate, and logChances log p(k) by k.
	logSums    lattice.Memo[reach.DegreeMemo]
	logChances lattice.Memo[[]float64]
}

// NewDegrees returns empty tables, which fill as they are read.
func NewDegrees(draws []model.Draw) *Degrees { return &Degrees{draws: draws} }

// LogSum returns log e_k(θ) under each draw.
func (t *Degrees) LogSum(degree int, theta model.Position) []float64 {
	return t.logSums.Ensure(theta.Y).At(degree, theta.X, len(t.draws), func(d, most int) []float64 {
		draw := &t.draws[d]
		logOdds := make([]float64, len(draw.Phi))
		for j := range logOdds {
			logOdds[j] = draw.Intercept(j) + r2.Dot(theta, draw.Slope(j))
		}
		return symmetric.Logs(logOdds, most)
	})
}

// LogChance returns log p(k) under each draw. If that is missing, integrate must set it.
func (t *Degrees) LogChance(degree int, integrate func(dst []float64)) []float64 {
	if kept := t.logChances.Load(float64(degree)); kept != nil {
		return *kept
	}
	logs := make([]float64, len(t.draws))
	integrate(logs)
	return *t.logChances.Store(float64(degree), &logs)
}

// predictive implements model.Predictive.
type predictive struct {
	*Density
	*Degrees
	batch lattice.Batch
}

func (p *predictive) LogGivenDegree(dst []float64, row model.Row) {
	model.IntegrateUser(dst, p, row, &p.batch)
	p.AddIntercepts(dst, model.Row{Accounts: row.Accounts})
	floats.Sub(dst, p.LogChance(p.degree, p.integrateDegree))
}

// integrateDegree sets logs to log p(k), for the degree of the user who is set.
func (p *predictive) integrateDegree(logs []float64) {
	logJoint := func(dst []float64, theta float64) {
		floats.AddTo(dst, p.profile(p.All, p.profiles, theta).LogG, p.LogSum(p.degree, model.Position{X: theta}))
	}
	window, peak := p.Shape.Locate(func(theta float64) float64 {
		logJoint(logs, theta)
		return logs[0]
	}, reach.ThetaScan)
	p.batch.Integrate(logJoint, len(logs), window, peak)
	p.batch.LogIntegrals(logs)
}
