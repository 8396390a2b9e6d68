package population

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/cohort"
	"github.com/perch/perch/model/reach"
)

// expansion is a function of the numbers, to second order at one point.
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
type likelihood func(t model.Position) (logTotal float64, ofReach func(reach float64) float64)

// integral integrates the users of one cohort out: first the reach at each t, which
// they share, then t for each cell.
type integral struct {
	prior
	likelihood likelihood
	follows    float64
	// withOdds says to find each node's logOdds.
	withOdds bool
	// nodes holds every t that has been reached, and order lists them as they came.
	nodes map[model.Position]*node
	order []*node

	overT     lattice.Plane
	overReach lattice.Locator
}

// node holds the integral over the reach at one t.
type node struct {
	t model.Position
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

func newIntegral(p prior, l likelihood, follows float64) *integral {
	return &integral{
		prior: p, likelihood: l, follows: follows, nodes: map[model.Position]*node{},
		overT: lattice.Plane{Flat: p.axes == 1},
	}
}

// logMarginal returns the cells' log likelihood, up to a constant. Only the prior p
// depends on the numbers, so with expectations over a user's posterior the
// gradient is E[p′/p], and the Hessian E[p″/p] − E[p′/p] E[p′/p]ᵀ (Louis 1982,
// Journal of the Royal Statistical Society B 44(2), 226–233).
func (in *integral) logMarginal(cells []cohort.Cell) (sum expansion) {
	for _, cell := range cells {
		users := float64(cell.Users)
		in.locate(cell)
		var score parameters
		for section, ofSection := range in.overT.Sections() {
			for t, log := range section.Nodes() {
				n, share := in.node(t), math.Exp(ofSection+log)
				n.users += users * share
				floats.AddScaled(score[:], share, n.score[:])
			}
		}
		sum.add(users, expansion{value: in.overT.LogIntegral(), gradient: score})
		sum.addOuter(-users, &score)
	}
	for _, n := range in.order {
		if n.users > 0 {
			in.addCurvature(&sum, n)
		}
	}
	return sum
}

// locate leaves a cell's log posterior of t in overT.
func (in *integral) locate(c cohort.Cell) {
	start := reach.PlaneStart
	if in.overT.Flat {
		start = reach.ThetaScan
	}
	in.overT.Locate(func(t model.Position) float64 { return in.node(t).logMass + r2.Dot(t, c.SlopeSum) }, start)
}

func (in *integral) node(t model.Position) *node {
	n := in.nodes[t]
	if n == nil {
		n = in.integrateReach(t)
		in.nodes[t] = n
		in.order = append(in.order, n)
	}
	return n
}

func (in *integral) integrateReach(t model.Position) *node {
	logTotal, logLikelihood := in.likelihood(t)
	mean, sd := in.meanReach(t, logTotal), in.sd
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
		n.logOdds = in.logOdds(mean - in.parameters[interestMean])
	}
	n.logMass = top + math.Log(n.z[0]*window.Step)
	floats.Scale(1/n.z[0], n.z[:])
	in.finish(n)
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
