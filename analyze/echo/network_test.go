package echo

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
)

func TestMergedEdgesKeepEveryCount(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	n := &network{}
	want := map[[2]node]float64{}
	for i := range 5000 {
		e := edge{node(rng.IntN(20)), node(rng.IntN(20)), float64(1 + rng.IntN(3))}
		want[[2]node{e.from, e.to}] += e.count
		n.link(e)
		if i%700 == 0 {
			n.merge()
		}
	}
	n.merge()
	if len(n.links) != len(want) {
		t.Fatalf("%d edges, want %d", len(n.links), len(want))
	}
	for _, l := range n.links {
		e := edgeOf(l)
		testkit.Near(t, "a pair's count", e.count, want[[2]node{e.from, e.to}], 0)
	}
}

// Random mixing is what pairing every retweeter with every author gives.
func TestRandomMixingByBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 50 {
		var seen, crossed mixing
		var xs, ys, counts []float64
		for range 40 {
			x, count := 0.4+rng.NormFloat64(), float64(1+rng.IntN(4))
			y := x + rng.NormFloat64() - 0.7
			seen.add(x, y, count)
			xs = append(xs, x)
			ys = append(ys, y)
			counts = append(counts, count)
		}
		for i, x := range xs {
			for j, y := range ys {
				crossed.add(x, y, counts[i]*counts[j])
			}
		}
		testkit.Near(t, "random", seen.random(), crossed.within(), 1e-12)
		testkit.Near(t, "polarisation under random mixing", crossed.polarisation(), 0, 1e-12)
		testkit.Near(t, "r", seen.correlation(), stat.Correlation(xs, ys, counts), 1e-12)
	}
}
