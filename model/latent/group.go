package latent

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/perch/perch/model"
)

// Group describes the positions of some users.
type Group struct {
	Mean, SD Estimate
	// Right is the share that lies above the cut.
	Right Estimate
}

// Cut is a point on the fit's scale, given a draw and the length there of the estimates' unit.
type Cut func(d *model.Draw, unit float64) float64

// Describe describes two or more users, each of whom follows something. It borrows nothing from
// other groups.
func (l *Likelihoods) Describe(ctx context.Context, users []int32, cut Cut) (Group, error) {
	g, err := l.describe(ctx, users, cut)
	return Group{l.inUnits(g.Mean), l.inUnits(g.SD), g.Right}, err
}

// describe is Describe on the fit's scale.
func (l *Likelihoods) describe(ctx context.Context, users []int32, cut Cut) (Group, error) {
	r, err := l.fitPrior(ctx, Design{mat.NewDense(1, 1, []float64{1}), [][]int32{users}})
	if err != nil {
		return Group{}, err
	}
	positions, err := r.regressMeans(ctx, thetas)
	if err != nil {
		return Group{}, err
	}
	mean := positions.coefficients.AtVec(0)
	squares := curveOf(func(theta float64) float64 { return (theta - mean) * (theta - mean) })
	at := cut(&l.reference, l.unit.Value)
	estimates, err := r.project(ctx, thetas, squares, above(at), above(at-step), above(at+step))
	if err != nil {
		return Group{}, err
	}
	g := Group{Mean: estimates[0][0], SD: estimates[1][0].sqrt(), Right: estimates[2][0]}
	density := (estimates[3][0].Value - estimates[4][0].Value) / (2 * step)
	for d := range l.draws {
		g.Right.shifts[d] -= density * (cut(&l.draws[d], l.unit.Value+l.unit.shifts[d]) - at)
	}
	return g, nil
}

// above returns the share of the stretch round each node that lies above a point.
func above(point float64) *curve {
	return curveOf(func(theta float64) float64 { return min(max((theta-point)/step+0.5, 0), 1) })
}
