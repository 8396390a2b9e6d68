// Package population carries a fit from stage one's sample to all users.
//
// On stage one's scale, a user at t follows account j with the log odds
//
//	a_j + s_j t + c      a_j = α_j + μ_β − γφ_j²,  s_j = 2γφ_j,  c = β − μ_β − γt²
//
// The follows fix the intercepts a and slopes s well, whoever is sampled. γ comes
// only from how c bends with t among the users, and choosing users by their number
// of follows flattens that bend. So Fit keeps a and s, and fits six numbers to
// everybody, by their marginal likelihood:
//
//	t ~ N(m, v²)      c = b + h t − g t²      b ~ N(μ_b, σ_b²)
//
// Completing the square gives the published model again, with other α, φ and γ. In the
// plane, m and h have a second coordinate, and two more numbers give t² a shape.
package population

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/perch/perch/model"
)

// ErrNoMode is Fit's answer where the follows do not determine the numbers.
var ErrNoMode = errors.New("the users' follows do not settle how much distance matters")

// parameters holds the numbers, the positive ones as logarithms. On a line the last four are 0.
type parameters [dimension]float64

// The indexes of parameters.
const (
	positionMean  = iota // m
	logPositionSD        // log v
	interestMean         // μ_b
	tilt                 // h
	logBend              // log g
	logInterestSD        // log σ_b
	positionMean2
	tilt2
	stretch // e₁
	shear   // e₂
	dimension
)

// centre returns m.
func (x *parameters) centre() model.Position {
	return model.Position{X: x[positionMean], Y: x[positionMean2]}
}

// tilt returns h.
func (x *parameters) tilt() r2.Vec { return r2.Vec{X: x[tilt], Y: x[tilt2]} }

// Fit returns the fit on the scale of the users in follows, whose accounts must be the
// fit's. Zero and the unit are the mean and sd of those who follow something: m and v
// describe the others too, and are far less well known. In the plane the unit is
// the root of the two axes' mean variance, and the result has yet to be turned.
//
// Each draw gets numbers of its own, from their posterior's normal approximation.
// The result depends on neither the workers nor the users' order.
func Fit(ctx context.Context, fit *model.Fit, follows *model.Follows, seed uint64, workers int) (*model.Fit, error) {
	reference := model.MeanDraw(fit.Draws)
	p := newPosterior(fit.Family, reference, follows, workers)
	start := parameters{logBend: math.Log(reference.Gamma), logInterestSD: math.Log(reference.SigmaBeta)}
	mode, precision, err := findMode(ctx, p.at, start, p.free())
	if err != nil {
		return nil, err
	}
	approximation, ok := distmv.NewNormalPrecision(mode[:p.free()], precision, rand.NewPCG(seed, 0))
	if !ok || !mode.shape().isAllowed() {
		return nil, ErrNoMode
	}

	scaled := &model.Fit{Family: fit.Family, Accounts: fit.Accounts, Provenance: fit.Provenance}
	scaled.Scale = model.AllUsers
	weights, numbers := follows.Weights(), make([]parameters, len(fit.Draws))
	for d := range numbers {
		for drawn := false; !drawn; drawn = numbers[d].shape().isAllowed() {
			approximation.Rand(numbers[d][:p.free()])
		}
	}
	scaled.Draws = make([]model.Draw, len(fit.Draws))
	iter.Iterator[parameters]{MaxGoroutines: workers}.ForEachIdx(numbers, func(d int, x *parameters) {
		if ctx.Err() != nil {
			return
		}
		zero, unit := p.momentsOfSeen(*x)
		// Stage one's doubt about the numbers is in the gauge, and must not count twice.
		lines := fit.Draws[d].Lines()
		aligned := model.GaugeOf(lines, p.lines, weights).ToReference(lines)
		scaled.Draws[d] = x.carry(fit.Draws[d], aligned, zero, unit)
	})
	if ctx.Err() == nil && slices.ContainsFunc(scaled.Draws, isAbsurd) {
		return nil, ErrNoMode
	}
	return scaled, context.Cause(ctx)
}

// isAbsurd reports whether a draw lies beyond what a saved fit may hold.
func isAbsurd(d model.Draw) bool {
	return slices.ContainsFunc(model.SharedScalars, func(s model.Scalar) bool { return !s.Allows(*s.Of(&d)) })
}
