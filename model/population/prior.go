package population

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/model"
)

// prior is the users' distribution p at some numbers. With w = (t − m)/v, and z the
// standardised interest,
//
//	log p = −wᵀSw/2 + log |S|/2 − axes · log v − z²/2 − log σ_b
type prior struct {
	parameters
	shape
	axes float64
	// g, v and sd are the positive numbers.
	g, v, sd float64
}

func newPrior(x parameters, axes int) prior {
	return prior{
		x, x.shape(), float64(axes), math.Exp(x[logBend]), math.Exp(x[logPositionSD]), math.Exp(x[logInterestSD]),
	}
}

// bend returns g tᵀSt.
func (p *prior) bend(t model.Position) float64 { return r2.Dot(r2.Scale(p.g, t), p.times(t)) }

// meanReach returns the reach at t of a user of mean interest, given log U(t).
func (p *prior) meanReach(t model.Position, logTotal float64) float64 {
	return logTotal + p.parameters[interestMean] + r2.Dot(p.tilt(), t) - p.bend(t)
}

// standardise returns w, and the gradient of c's prior mean at t over σ_b.
func (p *prior) standardise(t model.Position) (w r2.Vec, perMean parameters) {
	perMean[interestMean] = 1 / p.sd
	perMean[tilt], perMean[tilt2] = t.X/p.sd, t.Y/p.sd
	perMean[logBend] = -p.bend(t) / p.sd
	for k, rise := range perShape(t) {
		perMean[stretch+k] = -p.g * rise / p.sd
	}
	return model.Divide(r2.Sub(t, p.centre()), p.v), perMean
}

// finish adds the prior's own terms to a node's logMass, and sets its score.
func (p *prior) finish(n *node) {
	w, perMean := p.standardise(n.t)
	n.logMass -= p.square(w) / 2
	n.logMass -= p.axes * p.parameters[logPositionSD]
	n.logMass -= p.parameters[logInterestSD] - math.Log(p.determinant())/2

	floats.ScaleTo(n.score[:], n.z[1], perMean[:])
	pull := model.Divide(p.times(w), p.v)
	n.score[positionMean], n.score[positionMean2] = pull.X, pull.Y
	n.score[logPositionSD] = p.square(w) - p.axes
	n.score[logInterestSD] = n.z[2] - 1
	for k, rise := range perShape(w) {
		n.score[stretch+k] -= rise/2 + p.parameters[stretch+k]/p.determinant()
	}
}

// addCurvature adds E[p″/p] for the users at a node. That is the score's outer
// product, its covariance given t, and the second derivatives of log p.
func (p *prior) addCurvature(sum *expansion, n *node) {
	add := func(i, j int, value float64) { sum.hessian[min(i, j)*dimension+max(i, j)] += n.users * value }
	w, perMean := p.standardise(n.t)
	v, z := p.v, &n.z
	sum.addOuter(n.users, &n.score)

	pull := p.times(w)
	add(positionMean, positionMean, -(1+p.stretch)/(v*v))
	add(positionMean, positionMean2, -p.shear/(v*v))
	add(positionMean2, positionMean2, -(1-p.stretch)/(v*v))
	add(positionMean, logPositionSD, -2*pull.X/v)
	add(positionMean2, logPositionSD, -2*pull.Y/v)
	add(logPositionSD, logPositionSD, -2*p.square(w))

	sum.addOuter(n.users*(z[2]-z[1]*z[1]-1), &perMean)
	add(logBend, logBend, n.score[logBend])
	for i, rise := range perMean {
		add(i, logInterestSD, rise*(z[3]-z[1]*z[2]-2*z[1]))
	}
	add(logInterestSD, logInterestSD, z[4]-z[2]*z[2]-2*z[2])

	add(positionMean, stretch, w.X/v)
	add(positionMean2, stretch, -w.Y/v)
	add(positionMean, shear, w.Y/v)
	add(positionMean2, shear, w.X/v)
	determinant := p.determinant()
	add(stretch, shear, -2*p.stretch*p.shear/(determinant*determinant))
	for k, rise := range perShape(w) {
		i, e := stretch+k, p.parameters[stretch+k]
		add(logPositionSD, i, rise)
		add(logBend, i, z[1]*perMean[i])
		add(i, i, -(determinant+2*e*e)/(determinant*determinant))
	}
}
