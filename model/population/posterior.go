package population

import (
	"math"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// Where the number of follows has a power law, as it does on real networks, the users
// are the far tail of b's distribution. σ_b then trades against μ_b, and v against g,
// along ridges on which the smallest misfit would carry enough users to infinity. So
// the users count as at most mostWeight, and three numbers have normal priors.
const (
	mostWeight = 30_000
	// The priors' sds. Those of m and log v are centred on stage one's 0.
	positionMeanPrior = 1
	positionSDPrior   = 0.1
	interestSDPrior   = 1
)

// posterior is the density of the six numbers, given the accounts' lines.
type posterior struct {
	lines      model.Lines
	newDensity func() model.Density
	cohorts    []cohort.Cohort
	// users is how many the cohorts hold.
	users   int
	workers int
}

func newPosterior(family model.Family, reference model.Draw, follows *model.Follows, workers int) *posterior {
	p := &posterior{lines: reference.Lines(), newDensity: family.Tabulate([]model.Draw{reference}), workers: workers}
	if family.Counted() { // each distinct row has a cost, so take an even sample
		const mostUsers = 10_000
		follows = follows.SelectUsers(model.Thin(follows.ByPattern(), mostUsers))
	}
	p.cohorts, _ = cohort.Sort(family, follows, reference)
	for _, c := range p.cohorts {
		for _, cell := range c.Cells {
			p.users += cell.Users
		}
	}
	return p
}

func (p *posterior) likelihood(row model.Row) likelihood {
	density := p.newDensity()
	density.Set(row)
	return density.Given
}

// at returns the log density, with its derivatives.
func (p *posterior) at(x parameters) expansion {
	terms := iter.Mapper[cohort.Cohort, expansion]{MaxGoroutines: p.workers}.Map(p.cohorts, func(c *cohort.Cohort) expansion {
		return newIntegral(x, p.likelihood(c.Row), c.Row.Total()).logMarginal(c.Cells)
	})
	weight := float64(min(p.users, mostWeight))
	sum := p.logPrior(x)
	for _, term := range terms {
		sum.add(weight/float64(p.users), term)
	}
	// People who follow nothing are in no file, so each user's likelihood is divided
	// by the chance of being seen.
	sum.add(-weight, p.logSeen(x))
	return sum
}

// logSeen returns the log of the chance that somebody follows a fitted account.
func (p *posterior) logSeen(x parameters) expansion {
	// Below this reach the chance is in proportion to eˢ, and would be lost to rounding.
	const lowReach = -15
	ofNone := p.likelihood(model.Row{})
	ofSome := func(t float64) (float64, func(float64) float64) {
		logTotal, logNone := ofNone(t)
		return logTotal, func(reach float64) float64 {
			return math.Log(-math.Expm1(logNone(max(reach, lowReach)))) + min(reach-lowReach, 0)
		}
	}
	return newIntegral(x, ofSome, 1).logMarginal([]cohort.Cell{{Users: 1}})
}

// momentsOfSeen returns the mean and sd of t among those who follow something. With
// z = (t − m)/v, the gradient of logSeen holds their E[z]/v and E[z²] − 1.
func (p *posterior) momentsOfSeen(x parameters) (mean, sd float64) {
	gradient := p.logSeen(x).gradient
	v := math.Exp(x[logPositionSD])
	z, zSquared := v*gradient[positionMean], 1+gradient[logPositionSD]
	return x[positionMean] + v*z, v * math.Sqrt(zSquared-z*z)
}

// logPrior is flat in μ_b, h and g, and keeps the model's normal prior on α, with its
// mean and sd profiled out. The prior on φ, so treated, cancels with its Jacobian.
func (p *posterior) logPrior(at parameters) expansion {
	const smallestSD = 0.1 // the published floor on σ_α
	logDensity := func(values []float64) float64 {
		x := parameters(values)
		z := []float64{
			x[positionMean] / positionMeanPrior,
			x[logPositionSD] / positionSDPrior,
			math.Exp(x[logInterestSD]) / interestSDPrior,
		}
		alpha := x.popularities(p.lines)
		ofAlpha := -float64(len(alpha)) * math.Log(max(stat.StdDev(alpha, nil), smallestSD))
		jacobian := x[logBend] + x[logInterestSD]
		return ofAlpha - floats.Dot(z, z)/2 + jacobian
	}
	e := expansion{value: logDensity(at[:])}
	central := &fd.Settings{Formula: fd.Central, Step: 1e-4}
	fd.Gradient(e.gradient[:], logDensity, at[:], central)
	fd.Hessian(mat.NewSymDense(dimension, e.hessian[:]), logDensity, at[:], central)
	return e
}
