package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/testkit"
)

func draw(n int, one func() float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = one()
	}
	return values
}

func TestAUCCountsPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		tied := func() float64 { return float64(rng.IntN(6)) }
		low, high := draw(1+rng.IntN(12), tied), draw(1+rng.IntN(12), tied)
		wins := 0.0
		for _, l := range low {
			for _, h := range high {
				if h > l {
					wins++
				} else if h == l {
					wins += 0.5
				}
			}
		}
		testkit.Near(t, "AUC", AUC(low, high).Value, wins/float64(len(low)*len(high)), 1e-12)
	}
}

func TestMedianIntervalIsTheNarrowestThatHolds(t *testing.T) {
	tails := []float64{1} // the binomial's probabilities, by Pascal's triangle
	for n := 1; n <= 200; n++ {
		tails = append(tails, 0)
		for k := n; k > 0; k-- {
			tails[k] = (tails[k] + tails[k-1]) / 2
		}
		tails[0] /= 2
		want := -1
		for sum := tails[0]; sum <= diagnostics.LowerTail; sum += tails[want+1] {
			want++
		}
		next := float64(n)
		got := Median(draw(n, func() float64 {
			next--
			return next
		}))
		if got.Value != float64(n-1)/2 ||
			want < 0 && !math.IsNaN(got.Lo) ||
			want >= 0 && (got.Lo != float64(want) || got.Hi != float64(n-1-want)) {
			t.Errorf("the median of 0 to %d is %v, want the interval to start at %d", n-1, got, want)
		}
	}
}

func TestIntervalsCover(t *testing.T) {
	const trials, n = 2000, 80
	rng := rand.New(rand.NewPCG(2, 2))
	for name, c := range map[string]struct {
		truth    float64
		estimate func() Estimate
	}{
		"correlation": {0.6, func() Estimate {
			x, y := draw(n, rng.NormFloat64), draw(n, rng.NormFloat64)
			for i := range y {
				y[i] = 0.6*x[i] + 0.8*y[i]
			}
			return Correlation(x, y)
		}},
		"share": {0.8, func() Estimate {
			hits := 0
			for range n {
				hits += min(rng.IntN(5), 1)
			}
			return Share(hits, n)
		}},
		"AUC": {math.Erfc(-0.5) / 2, func() Estimate { // Φ(1/√2)
			return AUC(draw(n, rng.NormFloat64), draw(n/2, func() float64 { return 1 + rng.NormFloat64() }))
		}},
	} {
		covered := 0.0
		for range trials {
			if e := c.estimate(); e.Lo <= c.truth && c.truth <= e.Hi {
				covered++
			}
		}
		testkit.Near(t, name+" coverage", covered/trials, 0.95, 0.02)
	}
}

func TestWhatCannotBeEstimatedIsNaN(t *testing.T) {
	for name, e := range map[string]Estimate{
		"a constant": Correlation([]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}),
		"two pairs":  Correlation([]float64{1, 2}, []float64{1, 2}),
		"one side":   AUC(nil, []float64{1}),
		"no values":  Median(nil),
	} {
		if !math.IsNaN(e.Value) {
			t.Errorf("%s gives %v", name, e)
		}
	}
}

func TestAShareWithAStandardErrorHasWilsonsInterval(t *testing.T) {
	for name, pair := range map[string][2]Estimate{
		"as precise as 100 trials":   {ShareWithSE(0.2, 0.04, 5000), Share(20, 100)},
		"no more precise than n":     {ShareWithSE(0.2, 0.001, 100), Share(20, 100)},
		"nobody, with no error seen": {ShareWithSE(0, 0, 30), Share(0, 30)},
	} {
		testkit.Near(t, name+": lo", pair[0].Lo, pair[1].Lo, 1e-12)
		testkit.Near(t, name+": hi", pair[0].Hi, pair[1].Hi, 1e-12)
	}
}
