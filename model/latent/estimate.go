package latent

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Estimate is a value with what is needed of its uncertainty.
type Estimate struct {
	Value float64
	// variance is that with the accounts known.
	variance float64
	// shifts holds the change in the value under each of the fit's draws.
	shifts []float64
	// ofUnit is the change in the value for a standard error of the unit, which all estimates share.
	ofUnit float64
}

// SE returns the standard error, which includes the fit's uncertainty.
func (e Estimate) SE() float64 {
	variance := e.variance + e.ofUnit*e.ofUnit
	if len(e.shifts) > 1 {
		variance += stat.Variance(e.shifts, nil)
	}
	return math.Sqrt(variance)
}

// Minus returns the difference from an estimate for other users, under the same Likelihoods. What
// the fit's draws do to both alike, such as moving the scale's zero, cancels.
func (e Estimate) Minus(other Estimate) Estimate {
	shifts := floats.SubTo(make([]float64, len(e.shifts)), e.shifts, other.shifts)
	return Estimate{e.Value - other.Value, e.variance + other.variance, shifts, e.ofUnit - other.ofUnit}
}

// sqrt returns the square root, by the delta method.
func (e Estimate) sqrt() Estimate {
	root := math.Sqrt(e.Value)
	shifts := floats.ScaleTo(make([]float64, len(e.shifts)), 1/(2*root), e.shifts)
	return Estimate{Value: root, variance: e.variance / (4 * e.Value), shifts: shifts}
}
