package population

import (
	"math"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
)

// Where the number of follows has a power law, as it does on real networks, the users
// are the far tail of b's distribution. σ_b then trades against μ_b, and v against g,
// along ridges on which the smallest misfit would carry enough users to infinity. So
// the users count as at most mostWeight, and some numbers have normal priors.
const (
	mostWeight = 30_000
	// The priors' sds. Those of m and log v are centred on stage one's 0.
	positionMeanPrior = 1
	positionSDPrior   = 0.1
	interestSDPrior   = 1
	shapePrior        = 0.3
)

// posterior is the density of the numbers, given the accounts' lines.
type posterior struct {
	lines      model.Lines
	axes       int
	newDensity func() model.Density
	cohorts    []cohort.Cohort
	// users is how many the cohorts hold.
	users   int
	workers int
}

func newPosterior(family model.Family, reference model.Draw, follows *model.Follows, workers int) *posterior {
	p := &posterior{
		lines: reference.Lines(), axes: family.Dimensions(), newDensity: family.Tabulate([]model.Draw{reference}),
		workers: workers,
	}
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

// free returns how many of the numbers are fitted.
func (p *posterior) free() int {
	if p.axes == 1 {
		return positionMean2
	}
	return dimension
}

func (p *posterior) likelihood(row model.Row) likelihood {
	density := p.newDensity()
	density.Set(row)
	return density.Given
}

// at returns the log density, with its derivatives.
func (p *posterior) at(x parameters) expansion {
	if !x.shape().isAllowed() {
		return expansion{value: math.Inf(-1)}
	}
	mapper := iter.Mapper[cohort.Cohort, expansion]{MaxGoroutines: p.workers}
	terms := mapper.Map(p.cohorts, func(c *cohort.Cohort) expansion {
		return newIntegral(newPrior(x, p.axes), p.likelihood(c.Row), c.Row.Total()).logMarginal(c.Cells)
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
	ofSome := func(t model.Position) (float64, func(float64) float64) {
		logTotal, logNone := ofNone(t)
		return logTotal, func(reach float64) float64 {
			return math.Log(-math.Expm1(logNone(max(reach, lowReach)))) + min(reach-lowReach, 0)
		}
	}
	return newIntegral(newPrior(x, p.axes), ofSome, 1).logMarginal([]cohort.Cell{{Users: 1}})
}

// momentsOfSeen returns the mean of t among those who follow something, and the sd of √S t
// along an average axis. With w = (t − m)/v, the gradient of logSeen holds their S E[w]/v
// and E[wᵀSw] − axes.
func (p *posterior) momentsOfSeen(x parameters) (mean model.Position, sd float64) {
	gradient, users := p.logSeen(x).gradient, newPrior(x, p.axes)
	w := r2.Scale(users.v, users.solve(gradient.centre()))
	variance := (users.axes + gradient[logPositionSD] - users.square(w)) / users.axes
	return r2.Add(x.centre(), r2.Scale(users.v, w)), users.v * math.Sqrt(variance)
}

// logPrior is flat in μ_b, h and g, and keeps the model's normal prior on α, with its
// mean and sd profiled out. The prior on φ, so treated, cancels with its Jacobian.
func (p *posterior) logPrior(at parameters) expansion {
	const smallestSD = 0.1 // the published floor on σ_α
	logDensity := func(values []float64) float64 {
		var x parameters
		copy(x[:], values)
		z := []float64{
			x[positionMean] / positionMeanPrior,
			x[logPositionSD] / positionSDPrior,
			math.Exp(x[logInterestSD]) / interestSDPrior,
		}
		ofPlane := []float64{x[positionMean2] / positionMeanPrior, x[stretch] / shapePrior, x[shear] / shapePrior}
		alpha := x.popularities(p.lines)
		ofAlpha := -float64(len(alpha)) * math.Log(max(stat.StdDev(alpha, nil), smallestSD))
		jacobian := x[logBend] + x[logInterestSD]
		return ofAlpha - (floats.Dot(z, z)+floats.Dot(ofPlane, ofPlane))/2 + jacobian
	}
	e := expansion{value: logDensity(at[:])}
	central := &fd.Settings{Formula: fd.Central, Step: 1e-4}
	n := p.free()
	fd.Gradient(e.gradient[:n], logDensity, at[:n], central)
	fd.Hessian(e.leading(n), logDensity, at[:n], central)
	return e
}
