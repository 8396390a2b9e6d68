package plane

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// Turn returns the draws, each turned until its first axis runs from the centre of the left
// anchors to that of the right ones. With no anchors it is the axis along which the accounts
// spread most. The second axis then points from the bottom anchors to the top ones or, with
// none, along the longer tail of the accounts.
func Turn(draws []model.Draw, anchors model.PlaneAnchors) []model.Draw {
	turned := make([]model.Draw, len(draws))
	for d := range turned {
		turned[d] = draws[d].WithRoom(0)
		draw := &turned[d]
		rotate(draw, firstAxis(draw, anchors.First))
		if !anchors.First.Any() && stat.Covariance(draw.Phi, turned[0].Phi, nil) < 0 {
			rotate(draw, r2.Vec{X: -1})
		}
	}
	// Where the second axis is weak, a chain passes to and fro between its two mirror images.
	// So each draw is mirrored on its own. Every pass lengthens the mean, so the passes end.
	mirrorTowards(turned, turned[0].Phi2)
	mean := model.MeanDraw(turned)
	for mirrorTowards(turned, mean.Phi2) {
		mean = model.MeanDraw(turned)
	}

	signs := r2.Vec{X: anchors.First.Sign(mean.Phi), Y: math.Copysign(1, stat.Skew(mean.Phi2, nil))}
	if anchors.Second.Any() {
		signs.Y = anchors.Second.Sign(mean.Phi2)
	}
	for d := range turned {
		mirror(&turned[d], signs)
	}
	return turned
}

// mirrorTowards reverses the second axis of each draw that is then nearer to phi2. It reports
// whether there were any.
func mirrorTowards(draws []model.Draw, phi2 []float64) (moved bool) {
	for d := range draws {
		if floats.Dot(draws[d].Phi2, phi2) < 0 {
			mirror(&draws[d], r2.Vec{X: 1, Y: -1})
			moved = true
		}
	}
	return moved
}

// firstAxis returns a unit vector along it.
func firstAxis(d *model.Draw, anchors model.Anchors) r2.Vec {
	if anchors.Any() {
		return r2.Unit(r2.Vec{X: anchors.Rise(d.Phi), Y: anchors.Rise(d.Phi2)})
	}
	excess := stat.Variance(d.Phi, nil) - stat.Variance(d.Phi2, nil)
	sin, cos := math.Sincos(math.Atan2(2*stat.Covariance(d.Phi, d.Phi2, nil), excess) / 2)
	return r2.Vec{X: cos, Y: sin}
}

// rotate turns a draw about zero, so that a unit vector becomes the first axis.
func rotate(d *model.Draw, axis r2.Vec) {
	turned := func(p model.Position) model.Position { return r2.Vec{X: r2.Dot(axis, p), Y: r2.Cross(axis, p)} }
	for j := range d.Phi {
		d.SetPosition(j, turned(d.Position(j)))
	}
	d.SetMeanTheta(turned(d.MeanTheta()))
}

// mirror multiplies each axis of a draw by its sign.
func mirror(d *model.Draw, signs r2.Vec) {
	floats.Scale(signs.X, d.Phi)
	floats.Scale(signs.Y, d.Phi2)
	d.SetMeanTheta(model.Position{X: signs.X * d.MuTheta, Y: signs.Y * d.MuTheta2})
}
