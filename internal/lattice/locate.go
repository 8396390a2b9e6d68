package lattice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// widestStep is in sds. On a normal density it leaves the trapezoid rule a
	// relative error of 2 exp(−2π²/1.1²) = 2e-7.
	widestStep = 1.1
	// finestStep ends refinement, should a density have a kink.
	finestStep = 1.0 / 4096
)

// Locator finds the window that a density needs. It reuses its memory, and the
// zero value is ready.
type Locator struct {
	// Window and Logs, the log density at its nodes, are the last result.
	Window
	Logs []float64
}

// Locate returns a window that holds the mass of exp(f) and resolves its shape,
// with the node where f is highest. It finds every peak within start, and
// climbs out of start where f rises past an end.
func (l *Locator) Locate(f func(x float64) float64, start Window) (w Window, peak float64) {
	l.Window = start
	l.Logs = l.Logs[:0]
	for i := range start.Len() {
		l.Logs = append(l.Logs, f(start.Node(i)))
	}
	top := l.widen(f)
	l.trim(top)
	for l.Step > max(widestStep*l.scale(top), finestStep) {
		top = l.halve(f)
		l.trim(top)
	}
	return l.Window, l.Node(floats.MaxIdx(l.Logs))
}

// widen adds nodes until both ends are negligible, and returns the highest log.
func (l *Locator) widen(f func(float64) float64) (top float64) {
	top = floats.Max(l.Logs)
	for l.Logs[0] > top-Negligible {
		l.First--
		l.Logs = slices.Insert(l.Logs, 0, f(l.Lo()))
		top = max(top, l.Logs[0])
	}
	for l.Logs[len(l.Logs)-1] > top-Negligible {
		l.Last++
		l.Logs = append(l.Logs, f(l.Hi()))
		top = max(top, l.Logs[len(l.Logs)-1])
	}
	return top
}

// trim keeps one negligible node at each end. top is the highest log.
func (l *Locator) trim(top float64) {
	level := top - Negligible
	from, to := 0, len(l.Logs)
	for l.Logs[from+1] <= level {
		from++
	}
	for l.Logs[to-2] <= level {
		to--
	}
	l.Last = l.First + to - 1
	l.First += from
	l.Logs = append(l.Logs[:0], l.Logs[from:to]...)
}

// Scale returns the width of the last density's sharpest part: its sd, if it is
// normal. A second difference of the log is (step / local sd)², and counts for
// less where there is less mass.
func (l *Locator) Scale() float64 { return l.scale(floats.Max(l.Logs)) }

// scale is Scale, given the highest log.
func (l *Locator) scale(top float64) float64 {
	sharpest := 0.0
	for i := 1; i < len(l.Logs)-1; i++ {
		curvature := 2*l.Logs[i] - l.Logs[i-1] - l.Logs[i+1]
		sharpest = max(sharpest, curvature/(1+(top-l.Logs[i])/3))
	}
	return l.Step / math.Sqrt(sharpest)
}

// Bulk returns the interval in which the last log density is within drop of its
// peak. drop must be under Negligible.
func (l *Locator) Bulk(drop float64) (lo, hi float64) {
	level := floats.Max(l.Logs) - drop
	from, to := 0, len(l.Logs)-1
	for l.Logs[from+1] < level {
		from++
	}
	for l.Logs[to-1] < level {
		to--
	}
	// Interpolate linearly to where the log density crosses the level.
	return l.Node(from) + l.Step*(level-l.Logs[from])/(l.Logs[from+1]-l.Logs[from]),
		l.Node(to) - l.Step*(level-l.Logs[to])/(l.Logs[to-1]-l.Logs[to])
}

// halve puts a node between each two, and returns the highest log.
func (l *Locator) halve(f func(float64) float64) (top float64) {
	n := len(l.Logs)
	l.Window = Window{2 * l.First, 2 * l.Last, l.Step / 2}
	l.Logs = slices.Grow(l.Logs, n-1)[:2*n-1]
	for i := n - 1; i > 0; i-- {
		l.Logs[2*i] = l.Logs[i]
		l.Logs[2*i-1] = f(l.Node(2*i - 1))
	}
	return floats.Max(l.Logs)
}
