package plane

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/perch/perch/model"
)

// laid has its first two accounts level and its longer tail on top, and spreads most along the
// first axis.
var laid = model.Draw{
	Gamma: 1, SigmaTheta: 1, MuTheta: 0.2, MuTheta2: -0.1, Alpha: make([]float64, 5),
	Phi: []float64{-2, 2, -1, 1, 0}, Phi2: []float64{-0.3, -0.3, -0.2, -0.2, 1},
}

func coordinates(d model.Draw) []float64 {
	return slices.Concat(d.Phi, d.Phi2, []float64{d.MuTheta, d.MuTheta2})
}

func TestTurningUndoesAnyRotationOrMirror(t *testing.T) {
	const left, right, other = model.Left, model.Right, model.Unknown
	upsideDown := laid.WithRoom(0)
	floats.Scale(-1, upsideDown.Phi2)
	upsideDown.MuTheta2 *= -1
	for name, c := range map[string]struct {
		anchors model.PlaneAnchors
		want    model.Draw
	}{
		"two sides":  {model.PlaneAnchors{First: model.Anchors{left, right, other, other, other}}, laid},
		"no anchors": {model.PlaneAnchors{First: make(model.Anchors, 5)}, laid},
		"a bottom": {
			model.PlaneAnchors{
				First:  model.Anchors{left, right, left, right, other},
				Second: model.Anchors{other, other, other, other, left},
			},
			upsideDown,
		},
	} {
		rapid.Check(t, func(t *rapid.T) {
			var draws []model.Draw
			for range 6 {
				sign := rapid.SampledFrom([]float64{-1, 1}).Draw(t, "mirror")
				angle, d := rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "angle"), laid.WithRoom(0)
				move := func(p r2.Vec) r2.Vec { return r2.Rotate(r2.Vec{X: p.X, Y: sign * p.Y}, angle, r2.Vec{}) }
				for j := range d.Phi {
					d.SetPosition(j, move(d.Position(j)))
				}
				d.SetMeanTheta(move(d.MeanTheta()))
				draws = append(draws, d)
			}
			for _, got := range Turn(draws, c.anchors) {
				if !floats.EqualApprox(coordinates(got), coordinates(c.want), 1e-9) {
					t.Fatalf("%s: got %v", name, coordinates(got))
				}
			}
		})
	}
}
