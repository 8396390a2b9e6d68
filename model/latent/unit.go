package latent

import (
	"context"
	"math"

	"github.com/perch/perch/model"
)

// Standardise makes the sd of some users the unit of all later estimates. It must not run beside
// any other method.
//
// A scale's unit is meant to be its users' sd, but the scale step finds that with normal
// distributions, and is out by up to a tenth where people are far from normal. Here the same error
// is in an estimate and in the sd, and cancels. So does the doubt about it, in each of the draws.
func (l *Likelihoods) Standardise(ctx context.Context, users []int32) error {
	sample := users
	if l.counted { // each distinct row has a cost
		const mostUsers = 10_000
		sample = model.Thin(users, mostUsers)
	}
	everybody, err := l.describe(ctx, sample, func(*model.Draw, float64) float64 { return 0 })
	if err != nil {
		return err
	}
	// The error in the sd of all these users goes with that in an estimate for some of them, and
	// narrows the ratio rather than widening it. Only what a sample adds to it is independent.
	l.unit = everybody.SD
	l.unit.variance *= 1 - float64(len(sample))/float64(len(users))
	return nil
}

// Unit returns the unit of the estimates, on the fit's scale.
func (l *Likelihoods) Unit() float64 { return l.unit.Value }

// inUnits returns an estimate on the fit's scale divided by the unit, by the delta method.
func (l *Likelihoods) inUnits(e Estimate) Estimate {
	unit := l.unit.Value
	out := Estimate{Value: e.Value / unit, variance: e.variance / (unit * unit)}
	out.ofUnit = out.Value * math.Sqrt(l.unit.variance) / unit
	for d, shift := range e.shifts {
		out.shifts = append(out.shifts, (shift-out.Value*l.unit.shifts[d])/unit)
	}
	return out
}
