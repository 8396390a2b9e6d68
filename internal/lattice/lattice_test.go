package lattice

import (
	"math"
	"testing"

	"github.com/sourcegraph/conc/iter"

	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

func integrate(start Window, logDensities ...func(float64) float64) *Batch {
	var b Batch
	window, peak := new(Locator).Locate(logDensities[0], start)
	b.Integrate(func(dst []float64, x float64) {
		for d, f := range logDensities {
			dst[d] = f(x)
		}
	}, len(logDensities), window, peak)
	return &b
}

func TestDensitiesIntegrateToOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		centre := rapid.Float64Range(-20, 20).Draw(t, "centre")
		scale := rapid.Float64Range(0.01, 3).Draw(t, "scale")
		// The second lies up to 60 sds from the first, which alone chooses the window.
		apart := scale * rapid.Float64Range(-60, 60).Draw(t, "apart")
		normal := integrate(Spanning(-1, 1, 0.5),
			distuv.Normal{Mu: centre, Sigma: scale}.LogProb, distuv.Normal{Mu: centre + apart, Sigma: scale}.LogProb)
		skewed := integrate(Spanning(centre, centre, 0.5),
			distuv.GumbelRight{Mu: centre, Beta: max(scale, 0.2)}.LogProb)
		for _, got := range []float64{normal.LogIntegral(0), normal.LogIntegral(1), skewed.LogIntegral(0)} {
			if !(math.Abs(got) < 1e-4) {
				t.Fatalf("the log integral is %g", got)
			}
		}
	})
}

func TestBothPeaksAreFound(t *testing.T) {
	left, right := distuv.Normal{Mu: -4, Sigma: 0.3}, distuv.Normal{Mu: 3.1, Sigma: 0.15}
	mixture := func(x float64) float64 { return math.Log(0.05*left.Prob(x) + 0.95*right.Prob(x)) }
	b := integrate(Spanning(-6, 6, 0.5), mixture)
	if got := b.LogIntegral(0); math.Abs(got) > 1e-5 {
		t.Errorf("the log integral is %g", got)
	}
}

func TestShapeOfANormal(t *testing.T) {
	var l Locator
	l.Locate(distuv.Normal{Mu: 1, Sigma: 0.2}.LogProb, Spanning(0, 0, 1))
	lo, hi := l.Bulk(8) // 4 sds
	if math.Abs(l.Scale()-0.2) > 1e-9 || math.Abs(lo-0.2) > 0.01 || math.Abs(hi-1.8) > 0.01 {
		t.Errorf("scale %g, bulk from %g to %g", l.Scale(), lo, hi)
	}
}

func TestAMemoKeepsTheFirstValueAtEachNode(t *testing.T) {
	var memo Memo[float64]
	nodes := Spanning(-40, 40, 1.0/64)
	kept := iter.Map(make([]int, 4), func(*int) (values []*float64) {
		for i := range nodes.Len() {
			values = append(values, memo.Store(nodes.Node(i), new(nodes.Node(i))))
		}
		return values
	})
	for i := range nodes.Len() {
		x := nodes.Node(i)
		if got := memo.Load(x); *got != x || got != kept[0][i] || got != kept[3][i] || memo.Load(x+1.0/128) != nil {
			t.Fatalf("at %g it has %g", x, *got)
		}
	}
	if memo.Load(math.Copysign(0, -1)) != memo.Load(0) {
		t.Error("−0 is not the node 0")
	}
}
