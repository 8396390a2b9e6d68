package plane

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// Turn returns the draws of a fit, each turned until its first axis runs from the centre of the left
// anchors to that of the right ones. With no anchors it is the axis along which the accounts
// spread most. The second axis then points from the bottom anchors to the top ones or, with
// none, along the longer tail of the accounts. Each chain may be mirrored on its own.
func Turn(fit *model.Fit, anchors model.PlaneAnchors) []model.Draw {
	turned := &model.Fit{Provenance: fit.Provenance}
	for _, draw := range fit.Draws {
		turned.Draws = append(turned.Draws, draw.WithRoom(0))
	}
	chains := turned.ByChain()
	for _, chain := range chains {
		for d := range chain {
			draw := &chain[d]
			rotate(draw, firstAxis(draw, anchors.First))
			if !anchors.First.Any() && stat.Covariance(draw.Phi, chains[0][0].Phi, nil) < 0 {
				rotate(draw, r2.Vec{X: -1})
			}
		}
		if stat.Covariance(model.MeanDraw(chain).Phi2, model.MeanDraw(chains[0]).Phi2, nil) < 0 {
			mirror(chain, r2.Vec{X: 1, Y: -1})
		}
	}
	mean := model.MeanDraw(turned.Draws)
	signs := r2.Vec{X: anchors.First.Sign(mean.Phi), Y: math.Copysign(1, stat.Skew(mean.Phi2, nil))}
	if anchors.Second.Any() {
		signs.Y = anchors.Second.Sign(mean.Phi2)
	}
	mirror(turned.Draws, signs)
	return turned.Draws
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

// mirror multiplies each axis of the draws by its sign.
func mirror(draws []model.Draw, signs r2.Vec) {
	for i := range draws {
		d := &draws[i]
		floats.Scale(signs.X, d.Phi)
		floats.Scale(signs.Y, d.Phi2)
		d.SetMeanTheta(model.Position{X: signs.X * d.MuTheta, Y: signs.Y * d.MuTheta2})
	}
}
