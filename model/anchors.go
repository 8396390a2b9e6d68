package model

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Side is where an account is known to stand.
type Side int8

// The sides, whose values are their signs on the scale.
const (
	Left    Side = -1
	Unknown Side = 0
	Right   Side = 1
)

// Anchors gives each sampled account's side. The likelihood is the same when θ
// and φ change sign, so only these say which end is left.
type Anchors []Side

// GoodSeparation is the Separation under which the scale may not be left–right.
const GoodSeparation = 0.8

// TwoSided reports whether there are anchors on both sides.
func (a Anchors) TwoSided() bool { return slices.Contains(a, Left) && slices.Contains(a, Right) }

// Separation returns the share of pairs of a left and a right anchor that phi
// puts in the right order. It is NaN unless the anchors are two-sided.
func (a Anchors) Separation(phi []float64) float64 {
	var ordered, pairs float64
	for l := range a {
		for r := range a {
			if a[l] == Left && a[r] == Right {
				pairs++
				if phi[l] < phi[r] {
					ordered++
				}
			}
		}
	}
	return ordered / pairs
}

// Any reports whether the anchors tell some accounts from others.
func (a Anchors) Any() bool { return len(a) > 0 && slices.Min(a) != slices.Max(a) }

// Signs returns the sides as numbers.
func (a Anchors) Signs() []float64 {
	signs := make([]float64, len(a))
	for j, side := range a {
		signs[j] = float64(side)
	}
	return signs
}

// Rise returns the covariance of phi with the sides, which is in proportion to the right
// anchors' mean less the left ones'. With anchors on one side, the other accounts stand in
// for the other side.
func (a Anchors) Rise(phi []float64) float64 {
	var signs, anchored []float64
	twoSided := a.TwoSided()
	for j, side := range a {
		if side != Unknown || !twoSided {
			signs, anchored = append(signs, float64(side)), append(anchored, phi[j])
		}
	}
	return stat.Covariance(signs, anchored, nil)
}

// Sign returns 1 if phi has the anchors' orientation, and −1 if its mirror has. Where they
// tell no accounts apart, the first by name is put on the left of the average.
func (a Anchors) Sign(phi []float64) float64 {
	agreement := a.Rise(phi)
	if !a.Any() {
		agreement = stat.Mean(phi, nil) - phi[0]
	}
	if agreement < 0 {
		return -1
	}
	return 1
}

// PlaneAnchors holds the anchors of each axis. On the second, Left is the bottom.
type PlaneAnchors struct{ First, Second Anchors }
