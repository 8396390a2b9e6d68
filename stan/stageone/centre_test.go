package stageone

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/spatial/r2"
	"pgregory.net/rapid"

	"github.com/perch/perch/model"
)

// squashed returns some accounts with their second axis multiplied, and then turned.
func squashed(factor, angle float64) model.Draw {
	d := model.Draw{Gamma: 1, Phi: []float64{-2, 2, -1, 1, 0}, Phi2: []float64{-0.3, 0.4, -0.2, -0.2, 1}}
	for j := range d.Phi {
		d.SetPosition(j, r2.Rotate(r2.Vec{X: d.Phi[j], Y: factor * d.Phi2[j]}, angle, r2.Vec{}))
	}
	return d
}

func TestAMirrorImageAndACollapsedAxisAreSeenAtAnyAngle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mean, angle := squashed(1, 0), rapid.Float64Range(-math.Pi, math.Pi).Draw(t, "angle")
		if determinant(mean, squashed(0.5, angle)) <= 0 || determinant(mean, squashed(-0.5, angle)) >= 0 {
			t.Fatal("the sign does not tell a mirror image")
		}
		for factor, want := range map[float64]bool{0.9: true, 0.5: false, 0: false} {
			if nearby(mean, squashed(factor, angle)) != want {
				t.Fatalf("with the second axis multiplied by %g, nearby is %t", factor, !want)
			}
		}
	})
}
