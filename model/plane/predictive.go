package plane

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

// Predict implements model.Family, by the distance family's formula.
func (Family) Predict(draws []model.Draw) func() model.Predictive {
	t := newTables(draws)
	degrees, ofPilot := distance.NewDegrees(draws), distance.NewDegrees([]model.Draw{pilotOf(draws)})
	return func() model.Predictive {
		return &predictive{Density: t.newDensity(), degrees: degrees, ofPilot: ofPilot}
	}
}

// predictive implements model.Predictive.
type predictive struct {
	*Density
	degrees, ofPilot *distance.Degrees
	batch, inner     lattice.Batch
}

func (p *predictive) LogGivenDegree(dst []float64, row model.Row) {
	model.IntegrateUser(dst, p, row, &p.batch)
	p.AddIntercepts(dst, model.Row{Accounts: row.Accounts})
	floats.Sub(dst, p.degrees.LogChance(p.degree, p.integrateDegree))
}

// integrateDegree sets dst to log p(k), for the degree of the user who is set. The draws are
// summed over the departures' nodes, and corrected by the error that those leave in the pilot.
func (p *predictive) integrateDegree(dst []float64) {
	logPilot := func(theta r2.Vec) float64 { return p.pilotAt(theta).logG + p.ofPilot.LogSum(p.degree, theta)[0] }
	n, start := len(dst), lattice.Spanning(-2, 2, coarseStep)
	p.batch.Integrate(func(logs []float64, x float64) {
		p.inner.Integrate(func(logs []float64, y float64) {
			node := r2.Vec{X: x, Y: y}
			floats.AddTo(logs[:n], p.departureAt(node).logG, p.degrees.LogSum(p.degree, node))
			floats.AddConst(p.pilotAt(node).logG, logs[:n])
			logs[n] = logPilot(node)
		}, n+1, start, 0)
		p.inner.LogIntegrals(logs)
	}, n+1, start, 0)
	p.batch.LogIntegrals(dst)
	p.Shape.Locate(logPilot, lattice.Spanning(0, 0, coarseStep/2))
	floats.AddConst(p.Shape.LogIntegral()-p.batch.LogIntegral(n), dst)
}
