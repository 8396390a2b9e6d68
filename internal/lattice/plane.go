package lattice

import (
	"iter"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
)

// Plane integrates a density in the plane as one integral within another: along Y in a
// section at each X, and then along X. It reuses its memory, and the zero value is ready.
type Plane struct {
	// Locator holds the density's margin in X.
	Locator
	// Flat says that the density lies on the line Y = 0.
	Flat bool

	f        func(r2.Vec) float64
	sections []*Section
	// used counts the sections of the present density. The others are spare.
	used int
	// ridge is the Y at which the last section peaked.
	ridge float64
}

// Section is the density at one X.
type Section struct {
	X float64
	// Locator holds the density along Y.
	Locator
	// logSum is the log of the sum over the nodes.
	logSum   float64
	mean, sd float64
}

// LogIntegral returns the log of the integral along the section.
func (s *Section) LogIntegral() float64 { return s.logSum + math.Log(s.Step) }

// MeanStdDev returns those of Y, given X.
func (s *Section) MeanStdDev() (mean, sd float64) { return s.mean, s.sd }

// sum sets the section's sums from its nodes.
func (s *Section) sum() {
	top, mass, first, second := floats.Max(s.Logs), 0.0, 0.0, 0.0
	for i, log := range s.Logs {
		weight, steps := math.Exp(log-top), float64(i)
		mass, first, second = mass+weight, first+weight*steps, second+weight*steps*steps
	}
	first, second = first/mass, second/mass
	s.logSum, s.mean, s.sd = top+math.Log(mass), s.Lo()+first*s.Step, math.Sqrt(second-first*first)*s.Step
}

// Nodes yields each node, with the log of its probability given X.
func (s *Section) Nodes() iter.Seq2[r2.Vec, float64] {
	return func(yield func(r2.Vec, float64) bool) {
		for i, log := range s.Logs {
			if !yield(r2.Vec{X: s.X, Y: s.Node(i)}, log-s.logSum) {
				return
			}
		}
	}
}

// Locate is [Locator.Locate] for the margin of exp(f). Each section is climbed from the
// ridge, so a second peak along Y is found only if the valley before it is not negligible.
func (p *Plane) Locate(f func(r2.Vec) float64, start Window) (w Window, peak float64) {
	p.f, p.used, p.ridge = f, 0, 0
	return p.Locator.Locate(func(x float64) float64 { return p.newSection(x).LogIntegral() }, start)
}

// Section returns the last density at x. It is valid until the next call of Locate.
func (p *Plane) Section(x float64) *Section {
	for _, s := range p.sections[:p.used] {
		if s.X == x {
			return s
		}
	}
	return p.newSection(x)
}

// Cut returns the section of exp(f) at x, and forgets all others. It is fastest near the last x.
func (p *Plane) Cut(f func(r2.Vec) float64, x float64) *Section {
	p.f, p.used = f, 0
	return p.newSection(x)
}

func (p *Plane) newSection(x float64) *Section {
	const firstStep = 0.5
	if p.used == len(p.sections) {
		p.sections = append(p.sections, &Section{})
	}
	s := p.sections[p.used]
	p.used++
	s.X = x
	if p.Flat {
		s.logSum = p.f(r2.Vec{X: x})
		s.Window, s.Logs = Window{Step: 1}, append(s.Logs[:0], s.logSum)
		return s
	}
	start := Spanning(p.ridge, p.ridge, firstStep)
	_, p.ridge = s.Locate(func(y float64) float64 { return p.f(r2.Vec{X: x, Y: y}) }, start)
	s.sum()
	return s
}

// LogIntegral returns the log of the last density's integral.
func (p *Plane) LogIntegral() float64 { return floats.LogSumExp(p.Logs) + math.Log(p.Step) }

// Sections yields each section of the last density, with the log of its probability.
func (p *Plane) Sections() iter.Seq2[*Section, float64] {
	return func(yield func(*Section, float64) bool) {
		logSum := floats.LogSumExp(p.Logs)
		for i, log := range p.Logs {
			if !yield(p.Section(p.Node(i)), log-logSum) {
				return
			}
		}
	}
}
