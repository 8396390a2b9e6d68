package stageone

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/perch/perch/internal/testkit"
)

// Exact dynamics on a standard normal turn (q, p) by the time that passes.
func TestLeapfrogFollowsAStandardNormalExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := leapfrog{rapid.IntRange(2, 20).Draw(t, "steps")}
		q0, p0 := rapid.Float64Range(-4, 4).Draw(t, "q"), rapid.Float64Range(-4, 4).Draw(t, "p")
		q, p := q0, p0
		for range l.steps {
			p -= l.stepSize() / 2 * l.forceGain() * q
			q += l.stepSize() * p
			p -= l.stepSize() / 2 * l.forceGain() * q
		}
		sin, cos := math.Sincos(trajectory)
		if math.Hypot(q-(cos*q0+sin*p0), p-(cos*p0-sin*q0)) > 1e-12 {
			t.Fatalf("it ended at (%g, %g)", q, p)
		}
	})
}

func TestMoreStepsAreTakenOnlyWhereTooFewAreAccepted(t *testing.T) {
	for acceptance, want := range map[float64]float64{1: 4, 0.9: 4, 0.85: 5, 0.5: 9, 0: 15} {
		testkit.Near(t, "the steps", float64(leapfrog{4}.refined(acceptance).steps), want, 0)
	}
}
