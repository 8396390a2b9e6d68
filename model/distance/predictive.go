package distance

import (
	"gonum.org/v1/gonum/floats"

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
	t, degrees := newTables(draws), &degreeTables{draws: draws}
	return func() model.Predictive { return &predictive{Density: t.newDensity(), degreeTables: degrees} }
}

// degreeTables holds what all users of one degree share, for any number of goroutines.
type degreeTables struct {
	draws []model.Draw
	// logSums holds log e_k(θ), and logChances log p(k) by k.
	logSums    reach.DegreeMemo
	logChances lattice.Memo[[]float64]
}

func (t *degreeTables) logSum(degree int, theta float64) []float64 {
	return t.logSums.At(degree, theta, len(t.draws), func(d, most int) []float64 {
		draw := &t.draws[d]
		logOdds := make([]float64, len(draw.Phi))
		for j := range logOdds {
			logOdds[j] = draw.Intercept(j) + theta*draw.Slope(j)
		}
		return symmetric.Logs(logOdds, most)
	})
}

// predictive implements model.Predictive.
type predictive struct {
	*Density
	*degreeTables
	batch lattice.Batch
}

func (p *predictive) LogGivenDegree(dst []float64, row model.Row) {
	p.Set(row)
	window, peak := p.Locate()
	p.batch.Integrate(p.LogDensity, len(dst), window, peak)
	p.batch.LogIntegrals(dst)
	p.AddIntercepts(dst, model.Row{Accounts: row.Accounts})
	floats.Sub(dst, p.logChance())
}

// logChance returns log p(k), for the degree of the user who is set.
func (p *predictive) logChance() []float64 {
	if kept := p.logChances.Load(float64(p.degree)); kept != nil {
		return *kept
	}
	logs := make([]float64, p.Draws())
	logJoint := func(dst []float64, theta float64) {
		floats.AddTo(dst, p.profile(p.All, p.profiles, theta).LogG, p.logSum(p.degree, theta))
	}
	window, peak := p.Shape.Locate(func(theta float64) float64 {
		logJoint(logs, theta)
		return logs[0]
	}, reach.ThetaScan)
	p.batch.Integrate(logJoint, len(logs), window, peak)
	p.batch.LogIntegrals(logs)
	return *p.logChances.Store(float64(p.degree), &logs)
}
