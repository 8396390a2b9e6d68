package placement

import (
	"math"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// normal approximates an account's posterior, as one coordinate given those before it.
type normal struct {
	// φ's second coordinate has the mean phi.Y + lean · (φ.X − phi.X), and then the sd sdPhi.Y.
	phi, sdPhi r2.Vec
	lean       float64
	// Given φ, the size has the mean size + tilt · (φ − phi), and the sd sdSize.
	size, sdSize float64
	tilt         r2.Vec
	alpha        func(size float64, phi model.Position) float64
}

// at returns a size and a position, given the size's error in sds and each coordinate's own error.
func (n *normal) at(ofSize float64, offset r2.Vec) (size float64, phi model.Position) {
	offset.Y += n.lean * offset.X
	phi = r2.Add(n.phi, offset)
	return n.size + r2.Dot(n.tilt, r2.Sub(phi, n.phi)) + n.sdSize*ofSize, phi
}

// approximate returns the normal at the mode of an account's posterior. The prior on its
// size is wide, since small accounts are less popular than any that was fitted.
func (l *likelihood) approximate(users []follower) normal {
	const sdOfSize = 3
	followers, n := tally(users), float64(len(users))
	unpack := func(x []float64) (size float64, phi model.Position) {
		var all [3]float64
		copy(all[:], x)
		return all[0], model.Position{X: all[1], Y: all[2]}
	}
	cost := func(x []float64) float64 {
		size, phi := unpack(x)
		ofSize := (size - math.Log(n)) / sdOfSize
		ofPhi := r2.Vec{X: (phi.X - l.meanPhi.X) / l.sdPhi.X, Y: (phi.Y - l.meanPhi.Y) / l.sdPhi.Y}
		return (ofSize*ofSize+r2.Norm2(ofPhi))/2 - l.logLikelihood(size, phi, followers)
	}
	start := []float64{math.Log(n), l.meanPhi.X, l.meanPhi.Y}[:1+l.axes]
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 8 * l.axes}}
	// The tables are flat beyond their ends, so the cost is finite and a search cannot fail.
	mode, _ := optimize.Minimize(optimize.Problem{Func: cost}, start, settings, &optimize.NelderMead{SimplexSize: 0.5})

	// Differences of about one sd see past the corners of the tables.
	precision := mat.NewSymDense(3, nil)
	measured, _ := precision.SliceSym(0, len(start)).(*mat.SymDense)
	fd.Hessian(measured, cost, mode.X, &fd.Settings{Formula: fd.Central, Step: max(0.5/math.Sqrt(n), 0.01)})

	// The size is integrated out first, and then the second coordinate. None is wider than its prior.
	out := normal{alpha: l.alpha}
	out.size, out.phi = unpack(mode.X)
	ofSize := max(precision.At(0, 0), 1.0/(sdOfSize*sdOfSize))
	tilt := model.Divide(r2.Vec{X: precision.At(0, 1), Y: precision.At(0, 2)}, -ofSize)
	ofSecond := max(precision.At(2, 2)-ofSize*tilt.Y*tilt.Y, 1/(l.sdPhi.Y*l.sdPhi.Y))
	lean := -(precision.At(1, 2) - ofSize*tilt.X*tilt.Y) / ofSecond
	ofFirst := max(precision.At(1, 1)-ofSize*tilt.X*tilt.X-ofSecond*lean*lean, 1/(l.sdPhi.X*l.sdPhi.X))
	out.tilt, out.lean = tilt, lean
	out.sdSize, out.sdPhi = 1/math.Sqrt(ofSize), r2.Vec{X: 1 / math.Sqrt(ofFirst), Y: 1 / math.Sqrt(ofSecond)}
	return out
}

// priorOfPhi returns the fitted accounts' mean and sd on each axis. No sd is let be very narrow.
func priorOfPhi(reference model.Draw) (mean, sd r2.Vec) {
	const narrowest = 0.5
	mean.X, sd.X = stat.PopMeanStdDev(reference.Phi, nil)
	if reference.InPlane() {
		mean.Y, sd.Y = stat.PopMeanStdDev(reference.Phi2, nil)
	}
	return mean, r2.Vec{X: max(sd.X, narrowest), Y: max(sd.Y, narrowest)}
}
