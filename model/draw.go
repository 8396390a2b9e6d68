package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/internal/diagnostics"
)

// Draw is one value of the parameters that all users share.
type Draw struct {
	Gamma             float64
	MuBeta, SigmaBeta float64
	// MuTheta and SigmaTheta are the prior of θ. They are 0 and 1 in stage one. On the
	// scale of all users they describe the people who follow nothing as well.
	MuTheta, SigmaTheta float64
	// Dispersion is the negative binomial's ω, and 0 in the distance family.
	Dispersion float64
	Alpha, Phi []float64
	// Phi2 and MuTheta2 are Phi and MuTheta on the second axis. Phi2 is nil on a line.
	Phi2     []float64
	MuTheta2 float64
}

// InPlane reports whether the draw has a second axis.
func (d *Draw) InPlane() bool { return d.Phi2 != nil }

// Position returns φ_j.
func (d *Draw) Position(j int) Position { return PositionAt(d.Phi, d.Phi2, j) }

// SetPosition sets φ_j, of which a line keeps the first coordinate.
func (d *Draw) SetPosition(j int, phi Position) {
	d.Phi[j] = phi.X
	if d.InPlane() {
		d.Phi2[j] = phi.Y
	}
}

// MeanTheta returns the mean of θ's prior.
func (d *Draw) MeanTheta() Position { return Position{X: d.MuTheta, Y: d.MuTheta2} }

// SetMeanTheta sets it.
func (d *Draw) SetMeanTheta(mean Position) { d.MuTheta, d.MuTheta2 = mean.X, mean.Y }

// WithRoom returns the draw with n more accounts, all zero, and shares no memory with it.
func (d *Draw) WithRoom(n int) Draw {
	out, zeros := *d, make([]float64, n)
	out.Alpha, out.Phi = slices.Concat(d.Alpha, zeros), slices.Concat(d.Phi, zeros)
	if d.InPlane() {
		out.Phi2 = slices.Concat(d.Phi2, zeros)
	}
	return out
}

// Scalar describes one of a draw's single numbers.
type Scalar struct {
	// Name is the same in Stan programs, saved fits and tables.
	Name string
	Of   func(*Draw) *float64
	// A value outside these bounds is no fit of this model.
	Least, Most float64
}

// Allows reports whether x is within the bounds.
func (s Scalar) Allows(x float64) bool { return x >= s.Least && x <= s.Most }

var (
	// SharedScalars are those of every family's Stan program.
	SharedScalars = []Scalar{
		{"gamma", func(d *Draw) *float64 { return &d.Gamma }, 0, 1000},
		{"mu_beta", func(d *Draw) *float64 { return &d.MuBeta }, -500, 500},
		{"sigma_beta", func(d *Draw) *float64 { return &d.SigmaBeta }, 0.001, 100},
	}
	thetaPriorScalars = []Scalar{
		{"mu_theta", func(d *Draw) *float64 { return &d.MuTheta }, -20, 20},
		{"sigma_theta", func(d *Draw) *float64 { return &d.SigmaTheta }, 0.05, 20},
		{"mu_theta2", func(d *Draw) *float64 { return &d.MuTheta2 }, -20, 20},
	}
)

// ThetaPriorScalars returns those that the scale step adds.
func ThetaPriorScalars(f Family) []Scalar {
	return thetaPriorScalars[: 1+f.Dimensions() : 1+f.Dimensions()]
}

// Predictor returns α_j + β − γ|θ − φ_j|²: the log odds of a follow, or the log
// mean of a count.
func (d *Draw) Predictor(j int, theta Position, beta float64) float64 {
	return d.Alpha[j] + beta - Bend(d.Gamma, r2.Sub(theta, d.Position(j)))
}

// Intercept returns α_j − γ|φ_j|². With Slope, it writes the predictor as a line in θ:
// intercept + slope · θ + β − γ|θ|².
func (d *Draw) Intercept(j int) float64 { return d.Alpha[j] - Bend(d.Gamma, d.Position(j)) }

// Slope returns 2γφ_j.
func (d *Draw) Slope(j int) r2.Vec { return r2.Scale(2*d.Gamma, d.Position(j)) }

// MeanDraw returns the draw that has the mean intercepts and slopes, with μ_β moved into
// α. Those are nearer to normal than α and φ, so their mean is a typical value.
func MeanDraw(draws []Draw) Draw {
	mean, share := draws[0].WithRoom(0), 1/float64(len(draws))
	mean.Gamma, mean.MuBeta, mean.SigmaBeta, mean.Dispersion = 0, 0, 0, 0
	for _, d := range draws {
		mean.Gamma += share * d.Gamma
		mean.SigmaBeta += share * d.SigmaBeta
		mean.Dispersion += share * d.Dispersion
	}
	for _, s := range thetaPriorScalars {
		*s.Of(&mean) = diagnostics.Describe(values(draws, func(d *Draw) float64 { return *s.Of(d) })).Mean
	}
	for j := range mean.Phi {
		intercept, slope := 0.0, r2.Vec{}
		for i := range draws {
			intercept += share * (draws[i].Intercept(j) + draws[i].MuBeta)
			slope = r2.Add(slope, r2.Scale(share, draws[i].Slope(j)))
		}
		mean.SetLine(j, intercept, slope)
	}
	return mean
}

// SetLine sets α_j and φ_j to those of an intercept and a slope.
func (d *Draw) SetLine(j int, intercept float64, slope r2.Vec) {
	phi := Divide(slope, 2*d.Gamma)
	d.SetPosition(j, phi)
	d.Alpha[j] = intercept + Bend(d.Gamma, phi)
}

// values returns a quantity's value at each draw.
func values(draws []Draw, of func(*Draw) float64) []float64 {
	all := make([]float64, len(draws))
	for d := range all {
		all[d] = of(&draws[d])
	}
	return all
}

// LogPrior returns log p(θ, β).
func (d *Draw) LogPrior(theta Position, beta float64) float64 {
	log := logNormal(theta.X, d.MuTheta, d.SigmaTheta) + logNormal(beta, d.MuBeta, d.SigmaBeta)
	if d.InPlane() {
		log += logNormal(theta.Y, d.MuTheta2, d.SigmaTheta)
	}
	return log
}

func logNormal(x, mean, sd float64) float64 {
	z := (x - mean) / sd
	return -z*z/2 - math.Log(sd*math.Sqrt2*math.SqrtPi)
}

// Softplus returns log(1 + eˣ) without overflow.
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Logistic returns 1 / (1 + e⁻ˣ).
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
