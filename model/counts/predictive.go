package counts

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/internal/symmetric"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/reach"
)

// Predict implements model.Family. The chance of picking k different accounts is, given θ
// and β, the elementary symmetric polynomial e_k of the odds of any pick, times the chance of
// no pick. Those odds do not factor into θ and β, so both are integrated out by quadrature.
func (Family) Predict(draws []model.Draw) func() model.Predictive {
	newDensity, logChances := tabulate(draws), &lattice.Memo[[]float64]{}
	all, pilot := &degreeTable{draws: draws}, &degreeTable{draws: draws[:1]}
	return func() model.Predictive {
		return &predictive{density: newDensity(), all: all, pilot: pilot, logChances: logChances}
	}
}

// degreeTable holds log p(k, θ, β) by θ and then β, for any number of goroutines.
type degreeTable struct {
	draws   []model.Draw
	columns lattice.Memo[reach.DegreeMemo]
}

func (t *degreeTable) logJoint(degree int, theta, beta float64) []float64 {
	return t.columns.Ensure(theta).At(degree, beta, len(t.draws), func(d, most int) []float64 {
		const certain = 200 // log odds beyond which nothing changes
		draw := &t.draws[d]
		logOdds, logNone := make([]float64, len(draw.Phi)), 0.0
		at, shifted := model.Position{X: theta}, beta-math.Log(draw.Dispersion)
		for j := range logOdds {
			cost := min(draw.Dispersion*model.Softplus(draw.Predictor(j, at, shifted)), certain)
			logOdds[j] = max(math.Log(math.Expm1(cost)), -certain)
			logNone -= cost
		}
		logs := symmetric.Logs(logOdds, most)
		floats.AddConst(logNone+draw.LogPrior(at, beta), logs)
		return logs
	})
}

// predictive implements model.Predictive.
type predictive struct {
	*density
	// pilot has the first draw alone, and finds the nodes that all then needs.
	all, pilot *degreeTable
	// logChances holds log p(k), by k.
	logChances *lattice.Memo[[]float64]

	betaShape           lattice.Locator
	overTheta, overBeta lattice.Batch
}

func (p *predictive) LogGivenDegree(dst []float64, row model.Row) {
	model.IntegrateUser(dst, p, row, &p.overTheta)
	// The density leaves out the terms that are free of θ and β.
	p.AddIntercepts(dst, row)
	for d, dispersion := range p.dispersion {
		for i := range row.Accounts {
			dst[d] += logCoefficient(float64(row.Count(i)), dispersion)
		}
	}
	floats.Sub(dst, p.logChance(len(row.Accounts)))
}

// logChance returns log p(k).
func (p *predictive) logChance(degree int) []float64 {
	if kept := p.logChances.Load(float64(degree)); kept != nil {
		return *kept
	}
	logs := make([]float64, p.Draws())
	window, peak := p.Shape.Locate(func(theta float64) float64 {
		p.integrateBeta(logs[:1], p.pilot, degree, theta)
		return logs[0]
	}, reach.ThetaScan)
	p.overTheta.Integrate(func(dst []float64, theta float64) {
		p.integrateBeta(dst, p.all, degree, theta)
	}, len(logs), window, peak)
	p.overTheta.LogIntegrals(logs)
	return *p.logChances.Store(float64(degree), &logs)
}

// integrateBeta sets dst to log p(k, θ) under each of a table's draws.
func (p *predictive) integrateBeta(dst []float64, t *degreeTable, degree int, theta float64) {
	mean := t.draws[0].MuBeta
	window, peak := p.betaShape.Locate(func(beta float64) float64 {
		return p.pilot.logJoint(degree, theta, beta)[0]
	}, lattice.Spanning(mean, mean, 0.5))
	p.overBeta.Integrate(func(dst []float64, beta float64) {
		copy(dst, t.logJoint(degree, theta, beta))
	}, len(dst), window, peak)
	p.overBeta.LogIntegrals(dst)
}
