package model

import "gonum.org/v1/gonum/spatial/r2"

// Position is a user's θ or an account's φ. X is the first axis, which runs from left to
// right. Y is the second, and is 0 in a model of one dimension.
type Position = r2.Vec

// Bend returns γ|x|²: what a distance x costs in log odds.
func Bend(gamma float64, x Position) float64 { return r2.Dot(r2.Scale(gamma, x), x) }

// Divide returns x / by, with one rounding to each coordinate.
func Divide(x r2.Vec, by float64) r2.Vec { return r2.Vec{X: x.X / by, Y: x.Y / by} }

// PositionAt returns element j of two columns of coordinates, of which the second may be nil.
func PositionAt(first, second []float64, j int) r2.Vec {
	if second == nil {
		return r2.Vec{X: first[j]}
	}
	return r2.Vec{X: first[j], Y: second[j]}
}
