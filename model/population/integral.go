package population

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model/cohort"
	"github.com/perch/perch/model/reach"
)

// expansion is a function of the six numbers, to second order at one point.
type expansion struct {
	value    float64
	gradient parameters
	// hessian is laid out row by row. Only its upper triangle is kept.
	hessian [dimension * dimension]float64
}

func (e *expansion) add(weight float64, other expansion) {
	e.value += weight * other.value
	floats.AddScaled(e.gradient[:], weight, other.gradient[:])
	floats.AddScaled(e.hessian[:], weight, other.hessian[:])
}

// addOuter adds weight · x xᵀ to the Hessian.
func (e *expansion) addOuter(weight float64, x *parameters) {
	for i := range x {
		for j := i; j < dimension; j++ {
			e.hessian[i*dimension+j] += weight * x[i] * x[j]
		}
	}
}

// likelihood is a user's at the position t, as model.Density's Given. Their reach is
// c + log U(t).
type likelihood func(t float64) (logTotal float64, ofReach func(reach float64) float64)

// integral integrates the users of one cohort out: first the reach at each t, which
// they share, then t for each cell.
type integral struct {
	x          parameters
	likelihood likelihood
	follows    float64
	// withOdds says to find each node's logOdds.
	withOdds bool
	// nodes holds every t that has been reached, and order lists them as they came.
	nodes map[float64]*node
	order []*node

	overT, overReach lattice.Locator
}

// node holds the integral over the reach at one t.
type node struct {
	t float64
	// logMass is the log of the integral of likelihood times prior.
	logMass float64
	// z[n] is the posterior mean of the nth power of the standardised interest.
	z [5]float64
	// logOdds holds the logs of the posterior means of exp(b) and exp(2b).
	logOdds [2]float64
	// score is the posterior mean of the gradient of the log prior.
	score parameters
	// users is how many of the cohort's users stand here, by their posteriors.
	users float64
}

func newIntegral(x parameters, l likelihood, follows float64) *integral {
	return &integral{x: x, likelihood: l, follows: follows, nodes: map[float64]*node{}}
}

// logMarginal returns the cells' log likelihood, up to a constant. Only the prior p
// depends on the six numbers, so with expectations over a user's posterior the
// gradient is E[p′/p], and the Hessian E[p″/p] − E[p′/p] E[p′/p]ᵀ (Louis 1982,
// Journal of the Royal Statistical Society B 44(2), 226–233).
func (in *integral) logMarginal(cells []cohort.Cell) (sum expansion) {
	for _, cell := range cells {
		users := float64(cell.Users)
		window := in.locate(cell)
		logSum := floats.LogSumExp(in.overT.Logs)
		var score parameters
		for i, log := range in.overT.Logs {
			n, share := in.node(window.Node(i)), math.Exp(log-logSum)
			n.users += users * share
			floats.AddScaled(score[:], share, n.score[:])
		}
		sum.add(users, expansion{value: logSum + math.Log(window.Step), gradient: score})
		sum.addOuter(-users, &score)
	}
	for _, n := range in.order {
		in.addCurvature(&sum, n)
	}
	return sum
}

// locate leaves a cell's log posterior of t in overT, and returns its nodes.
func (in *integral) locate(c cohort.Cell) lattice.Window {
	window, _ := in.overT.Locate(func(t float64) float64 { return in.node(t).logMass + t*c.SlopeSum }, reach.ThetaScan)
	return window
}

func (in *integral) node(t float64) *node {
	n := in.nodes[t]
	if n == nil {
		n = in.integrateReach(t)
		in.nodes[t] = n
		in.order = append(in.order, n)
	}
	return n
}

func (in *integral) integrateReach(t float64) *node {
	x := &in.x
	logTotal, logLikelihood := in.likelihood(t)
	mean := logTotal + x[interestMean] + x[tilt]*t - math.Exp(x[logBend])*t*t
	sd := math.Exp(x[logInterestSD])
	window, _ := in.overReach.Locate(func(s float64) float64 {
		z := (s - mean) / sd
		return logLikelihood(s) - z*z/2
	}, reach.Start(in.follows, mean, 1/(sd*sd)))

	n, top := &node{t: t}, floats.Max(in.overReach.Logs)
	for i, log := range in.overReach.Logs {
		z, term := (window.Node(i)-mean)/sd, math.Exp(log-top)
		for power := range n.z {
			n.z[power] += term
			term *= z
		}
	}
	if in.withOdds {
		n.logOdds = in.logOdds(mean - x[interestMean])
	}
	w, perMean := in.standardise(t)
	n.logMass = top + math.Log(n.z[0]*window.Step) - w*w/2 - x[logPositionSD] - x[logInterestSD]
	floats.Scale(1/n.z[0], n.z[:])

	floats.ScaleTo(n.score[:], n.z[1], perMean[:])
	n.score[positionMean] = w / math.Exp(x[logPositionSD])
	n.score[logPositionSD] = w*w - 1
	n.score[logInterestSD] = n.z[2] - 1
	return n
}

// logOdds returns a node's, given the reach at which b = 0, once overReach holds its posterior.
func (in *integral) logOdds(origin float64) (logMeans [2]float64) {
	logs := &in.overReach
	terms := slices.Clone(logs.Logs)
	for power := range logMeans {
		for i := range terms {
			terms[i] += logs.Node(i) - origin
		}
		logMeans[power] = floats.LogSumExp(terms) - floats.LogSumExp(logs.Logs)
	}
	return logMeans
}

// standardise returns (t − m)/v, and the gradient of c's prior mean at t over σ_b.
func (in *integral) standardise(t float64) (w float64, perMean parameters) {
	x := &in.x
	sd := math.Exp(x[logInterestSD])
	perMean[interestMean] = 1 / sd
	perMean[tilt] = t / sd
	perMean[logBend] = -math.Exp(x[logBend]) * t * t / sd
	return (t - x[positionMean]) / math.Exp(x[logPositionSD]), perMean
}

// addCurvature adds E[p″/p] for the users at a node. That is the score's outer
// product, its covariance given t, and the second derivatives of log p.
func (in *integral) addCurvature(sum *expansion, n *node) {
	if n.users == 0 {
		return
	}
	add := func(i, j int, value float64) { sum.hessian[i*dimension+j] += n.users * value }
	w, perMean := in.standardise(n.t)
	v, z := math.Exp(in.x[logPositionSD]), &n.z
	sum.addOuter(n.users, &n.score)

	add(positionMean, positionMean, -1/(v*v))
	add(positionMean, logPositionSD, -2*w/v)
	add(logPositionSD, logPositionSD, -2*w*w)

	sum.addOuter(n.users*(z[2]-z[1]*z[1]-1), &perMean)
	add(logBend, logBend, n.score[logBend])
	for i := interestMean; i <= logBend; i++ {
		add(i, logInterestSD, perMean[i]*(z[3]-z[1]*z[2]-2*z[1]))
	}
	add(logInterestSD, logInterestSD, z[4]-z[2]*z[2]-2*z[2])
}
