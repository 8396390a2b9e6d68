package population

import (
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// shape is the matrix S = [1 + e₁, e₂; e₂, 1 − e₁], by which tᵀSt is the users' own squared
// distance. Choosing users by their follows narrows them most along the axis on which the
// accounts spread least, so stage one's circles are ellipses to everybody. On a line S is 1.
type shape struct{ stretch, shear float64 }

func (x *parameters) shape() shape { return shape{x[stretch], x[shear]} }

func (s shape) determinant() float64 { return 1 - s.stretch*s.stretch - s.shear*s.shear }

// isAllowed reports whether the prior admits the shape: ellipses of up to 6 to 1, which is well
// short of no distribution at all.
func (s shape) isAllowed() bool { return s.determinant() >= 0.1 }

// times returns S u.
func (s shape) times(u r2.Vec) r2.Vec {
	return r2.Vec{X: (1+s.stretch)*u.X + s.shear*u.Y, Y: s.shear*u.X + (1-s.stretch)*u.Y}
}

// solve returns S⁻¹ u.
func (s shape) solve(u r2.Vec) r2.Vec {
	return r2.Scale(1/s.determinant(), shape{-s.stretch, -s.shear}.times(u))
}

// round returns √S u, in which the ellipses are circles.
func (s shape) round(u r2.Vec) r2.Vec {
	root := math.Sqrt(s.determinant())
	return r2.Scale(1/math.Sqrt(2+2*root), r2.Add(s.times(u), r2.Scale(root, u)))
}

// square returns uᵀSu.
func (s shape) square(u r2.Vec) float64 { return r2.Dot(u, s.times(u)) }

// perShape returns the derivatives of uᵀSu in e₁ and e₂.
func perShape(u r2.Vec) [2]float64 { return [2]float64{u.X*u.X - u.Y*u.Y, 2 * u.X * u.Y} }
