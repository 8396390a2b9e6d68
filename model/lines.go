package model

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"
)

// Lines holds each account's log odds as a line in the user's position: the intercept
// a = α + μ_β − γ|φ|², and the slope s = 2γφ.
type Lines struct {
	Intercepts, Slopes []float64
	// Slopes2 holds the slopes along the second axis, and is nil on a line.
	Slopes2 []float64
}

// Lines returns the draw's.
func (d *Draw) Lines() (l Lines) {
	for j := range d.Phi {
		l.add(d.Intercept(j)+d.MuBeta, d.Slope(j), d.InPlane())
	}
	return l
}

func (l *Lines) add(intercept float64, slope r2.Vec, inPlane bool) {
	l.Intercepts, l.Slopes = append(l.Intercepts, intercept), append(l.Slopes, slope.X)
	if inPlane {
		l.Slopes2 = append(l.Slopes2, slope.Y)
	}
}

// Slope returns account j's.
func (l Lines) Slope(j int) r2.Vec { return PositionAt(l.Slopes, l.Slopes2, j) }

// affine is the function level + by · s of a slope s.
type affine struct {
	level float64
	by    r2.Vec
}

func (f affine) at(slope r2.Vec) float64 { return f.level + r2.Dot(f.by, slope) }

// regress fits a value for each account to their slopes, by weighted least squares.
func (l Lines) regress(values, weights []float64) affine {
	level, first := stat.LinearRegression(l.Slopes, values, weights, false)
	if l.Slopes2 == nil {
		return affine{level, r2.Vec{X: first}}
	}
	// The second coefficient is that on what the first slope leaves of the second.
	rest, overlap := l.beyondFirst(l.Slopes2, weights)
	_, second := stat.LinearRegression(rest, values, weights, false)
	return affine{level - second*overlap.level, r2.Vec{X: first - second*overlap.by.X, Y: second}}
}

// beyondFirst regresses values on the first slope. It returns them less that slope's part, and the fit.
func (l Lines) beyondFirst(values, weights []float64) (rest []float64, fit affine) {
	fit.level, fit.by.X = stat.LinearRegression(l.Slopes, values, weights, false)
	return floats.AddScaledTo(make([]float64, len(values)), values, -fit.by.X, l.Slopes), fit
}

// towards returns the function that lies a part of the way to another.
func (f affine) towards(other affine, part float64) affine {
	return affine{f.level + part*(other.level-f.level), r2.Add(f.by, r2.Scale(part, r2.Sub(other.by, f.by)))}
}

// Gauge relates one draw's lines to a reference's. Some changes leave every log odds as it
// is: the users' positions may be shifted, stretched or turned, and their own terms may take
// a constant from all intercepts or all slopes. Draws differ in these by the doubt about the
// scale as a whole, and otherwise by the doubt about each account.
type Gauge struct {
	// Of the reference's slope s, the draw has the slope (first(s), second(s)), and an
	// intercept that is higher by gap(s).
	first, second, gap affine
}

// SameGauge is that of the reference itself.
var SameGauge = Gauge{first: affine{by: r2.Vec{X: 1}}, second: affine{by: r2.Vec{Y: 1}}}

// GaugeOf finds the gauge by least squares, with a weight for each account.
func GaugeOf(l, reference Lines, weights []float64) Gauge {
	g := Gauge{first: reference.regress(l.Slopes, weights), second: SameGauge.second}
	if l.Slopes2 != nil {
		// Where the second axis is mostly noise, a draw's may hardly follow the reference's, and
		// ToReference would divide by nothing. So the fit counts only as far as it explains the axis.
		ofDraw, _ := reference.beyondFirst(l.Slopes2, weights)
		ofReference, _ := reference.beyondFirst(reference.Slopes2, weights)
		r := max(stat.Correlation(ofDraw, ofReference, weights), 0) // mirror images have been turned back
		g.second = g.second.towards(reference.regress(l.Slopes2, weights), r*r)
	}
	gaps := floats.SubTo(make([]float64, len(weights)), l.Intercepts, reference.Intercepts)
	g.gap = g.ToReference(l).regress(gaps, weights)
	return g
}

// ToReference returns the draw's lines in the reference's terms.
func (g Gauge) ToReference(l Lines) (out Lines) {
	first, second := g.first.by, g.second.by
	for j, intercept := range l.Intercepts {
		s := r2.Sub(l.Slope(j), r2.Vec{X: g.first.level, Y: g.second.level})
		s.Y = (first.X*s.Y - second.X*s.X) / r2.Cross(first, second)
		s.X = (s.X - first.Y*s.Y) / first.X
		out.add(intercept-g.gap.level-r2.Dot(g.gap.by, s), s, l.Slopes2 != nil)
	}
	return out
}

// FromReference returns one line of the reference in the draw's terms.
func (g Gauge) FromReference(intercept float64, slope r2.Vec) (a float64, s r2.Vec) {
	return intercept + g.gap.level + r2.Dot(g.gap.by, slope), r2.Vec{X: g.first.at(slope), Y: g.second.at(slope)}
}
