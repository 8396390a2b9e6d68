package placement

import (
	"math"
	"slices"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/lattice"
	"github.com/perch/perch/model"
)

// likelihood holds what all accounts share. It describes an account by φ and by its size
// λ = α + log Σ mean odds, the log of the followers that it would have if follows were rare.
// Those two are nearly independent and normal, where α and φ lie on a curved ridge.
type likelihood struct {
	saturation
	nodes phiNodes
	cells []cell
	// logOdds is log Σ mean odds at each of the nodes.
	logOdds []float64
	// logCost is log(−Σ log(1 − P)) − λ, over all users, by node of φ and then of λ.
	logCost   [][]float64
	sizeNodes lattice.Window

	// The prior of φ, on each axis.
	meanPhi, sdPhi r2.Vec
	axes           int
}

func newLikelihood(family model.Family, reference model.Draw, cells []cell, workers int) *likelihood {
	// The sums over users take at most so many cells. Those of the cost are taken at each
	// size as well, so that they can afford fewer where the nodes are many.
	const mostCells, mostCosts = 20_000, 1_300_000
	l := &likelihood{
		saturation: newSaturation(family, &reference), nodes: nodesFor(family), cells: cells, axes: family.Dimensions(),
	}
	l.meanPhi, l.sdPhi = priorOfPhi(reference)
	users, weights := weigh(cells, mostCells)
	_, fewer := weigh(cells, min(mostCosts/l.nodes.len(), mostCells))
	const saturated = 10 // how far λ may pass the log of all users, where nearly all follow
	l.sizeNodes = lattice.Spanning(-1, math.Log(users)+saturated, 0.5)
	l.logOdds, l.logCost = make([]float64, l.nodes.len()), make([][]float64, l.nodes.len())
	iter.Iterator[[]float64]{MaxGoroutines: workers}.ForEachIdx(l.logCost, func(node int, logCost *[]float64) {
		l.logOdds[node] = l.sumOdds(weights, node)
		missed := l.logOdds[node] - l.sumOdds(fewer, node) // the fewer cells' error, which the cost shares
		for i := range l.sizeNodes.Len() {
			size, cost := l.sizeNodes.Node(i), 0.0
			for _, w := range fewer {
				c := &cells[w.cell]
				logMean := size - l.logOdds[node] + float64(c.logMean[node])
				cost += w.users * model.Softplus(l.logit(logMean, float64(c.sd[node])))
			}
			*logCost = append(*logCost, math.Log(cost)+missed-size)
		}
	})
	return l
}

// sumOdds returns log Σ mean odds at a node.
func (l *likelihood) sumOdds(weights []weight, node int) float64 {
	terms := make([]float64, len(weights))
	for i, w := range weights {
		terms[i] = math.Log(w.users) + float64(l.cells[w.cell].logMean[node])
	}
	return floats.LogSumExp(terms)
}

// weight is how many users a cell stands for.
type weight struct {
	cell  int
	users float64
}

// weigh returns the number of users, and cells that stand for them all. Of very many
// cells it takes a systematic sample, in which each large one stands for itself.
func weigh(cells []cell, most int) (users float64, weights []weight) {
	stride, owed := math.Ceil(float64(len(cells))/float64(most)), 0.0
	for i, c := range cells {
		n := float64(c.users)
		users += n
		if n < stride {
			owed += n
			n = stride * math.Floor(owed/stride)
			owed -= n
		}
		if n > 0 {
			weights = append(weights, weight{i, n})
		}
	}
	return users, weights
}

// alpha returns the popularity of an account of some size and position.
func (l *likelihood) alpha(size float64, phi model.Position) float64 {
	s := l.nodes.stencil(phi)
	return size - interpolate(&s, l.logOdds)
}

// logLikelihood takes the cells of an account's followers.
func (l *likelihood) logLikelihood(size float64, phi model.Position, followers []weight) (sum float64) {
	alpha, s := l.alpha(size, phi), l.nodes.stencil(phi)
	for _, w := range followers {
		c := &l.cells[w.cell]
		sum += w.users * l.logit(alpha+interpolate(&s, c.logMean), interpolate(&s, c.sd))
	}
	firstSize, ofSize := l.sizeNodes.Cubic(size)
	logCost := s.over(func(node int) float64 {
		var row [4]float64
		for i := range row {
			row[i] = lattice.Apply(ofSize, l.logCost[node+i][firstSize:])
		}
		return lattice.Apply(s.first, row[:])
	})
	return sum - math.Exp(size+logCost)
}

// tally counts some users by their cells.
func tally(users []follower) (weights []weight) {
	cells := make([]int, len(users))
	for i, user := range users {
		cells[i] = int(user.cell)
	}
	slices.Sort(cells)
	for i, cell := range cells {
		if i == 0 || cell != cells[i-1] {
			weights = append(weights, weight{cell: cell})
		}
		weights[len(weights)-1].users++
	}
	return weights
}
