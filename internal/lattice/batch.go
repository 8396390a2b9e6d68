package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/vec"
)

// Batch integrates several similar densities on one window, a vector at a time.
// It reuses its memory, and the zero value is ready.
type Batch struct {
	Window
	// Rows holds the densities at each node of the window.
	Rows []Row
	// Shift is what each log density is lowered by, to keep its weights in range.
	Shift []float64
	// Mass is the sum of each density's weights.
	Mass []float64

	// spare holds earlier rows, whose memory evaluate reuses.
	spare []Row
}

// Row holds every density of a batch at one node.
type Row struct {
	Log []float64
	// Weight is exp(Log − Shift).
	Weight []float64
}

// Integrate evaluates n densities on w, which it widens until the ends are
// negligible for all of them. f sets dst to their logs at x, and peak is a node
// near their mass.
func (b *Batch) Integrate(f func(dst []float64, x float64), n int, w Window, peak float64) {
	b.spare = append(b.spare, b.Rows...)
	b.Rows = b.Rows[:0]
	b.Window = w
	b.Shift = vec.Resize(b.Shift, n)
	b.Mass = vec.Resize(b.Mass, n)
	f(b.Shift, peak)
	clear(b.Mass)
	for i := range w.Len() {
		b.Rows = append(b.Rows, b.evaluate(f, w.Node(i)))
	}
	for {
		switch {
		case floats.Max(b.Mass) > 1e100: // the weights are on their way to overflow
			b.recentre()
		case b.matters(b.Rows[0]):
			b.First--
			b.Rows = slices.Insert(b.Rows, 0, b.evaluate(f, b.Lo()))
		case b.matters(b.Rows[len(b.Rows)-1]):
			b.Last++
			b.Rows = append(b.Rows, b.evaluate(f, b.Hi()))
		default:
			return
		}
	}
}

// LogIntegral returns the log of the integral of density d.
func (b *Batch) LogIntegral(d int) float64 { return b.Shift[d] + math.Log(b.Mass[d]*b.Step) }

// LogIntegrals sets dst to the LogIntegral of each density.
func (b *Batch) LogIntegrals(dst []float64) {
	for d := range dst {
		dst[d] = b.LogIntegral(d)
	}
}

// evaluate returns the densities at x, and adds them to Mass.
func (b *Batch) evaluate(f func([]float64, float64), x float64) Row {
	var row Row
	if last := len(b.spare) - 1; last >= 0 {
		row = b.spare[last]
		b.spare = b.spare[:last]
	}
	row.Log = vec.Resize(row.Log, len(b.Mass))
	row.Weight = vec.Resize(row.Weight, len(b.Mass))
	f(row.Log, x)
	b.weigh(row)
	return row
}

// weigh sets a row's weights from its logs, and adds them to Mass.
func (b *Batch) weigh(row Row) {
	vec.ExpDiff(row.Weight, row.Log, b.Shift)
	vec.AddScaled(b.Mass, 1, row.Weight)
}

var negligibleShare = math.Exp(-Negligible)

// matters reports whether a row holds more than a negligible share of any density's mass.
func (b *Batch) matters(row Row) bool {
	for d, weight := range row.Weight {
		if weight > negligibleShare*b.Mass[d] {
			return true
		}
	}
	return false
}

// recentre shifts each density by its own maximum. It is needed only when one
// peaks far from the others.
func (b *Batch) recentre() {
	for _, row := range b.Rows {
		for d, log := range row.Log {
			b.Shift[d] = max(b.Shift[d], log)
		}
	}
	clear(b.Mass)
	for _, row := range b.Rows {
		b.weigh(row)
	}
}
