package stageone

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/stan"
)

// mean returns a table whose one row is the mean of the chains' latest draws.
// Mirror images of the first draw are left out.
func (f *fitter) mean() *stan.Table {
	first := f.chains[0].draws
	guide := f.Model.DrawAt(first, 0)
	sum, n := make([]float64, len(first.Names)), 0
	for _, c := range f.chains {
		for r, row := range c.draws.Rows {
			if determinant(f.Model.DrawAt(c.draws, r), guide) >= 0 {
				floats.Add(sum, row)
				n++
			}
		}
	}
	floats.Scale(1/float64(n), sum)
	return &stan.Table{Names: first.Names, Rows: [][]float64{sum}}
}

// nearby reports whether the curvature at the mode will serve at the posterior's mean. Unless users far
// outnumber accounts, γ is far smaller at the mode. And a weak second axis collapses there.
func nearby(mean, mode model.Draw) bool {
	const tolerableRatio = 1.2
	alike := func(a, b float64) bool { return max(a, b) <= tolerableRatio*min(a, b) }
	return alike(mean.Gamma, mode.Gamma) && (!mean.InPlane() || alike(breadth(mean), breadth(mode)))
}

// breadth returns the geometric mean of the accounts' sds along their two principal axes.
func breadth(d model.Draw) float64 { return math.Pow(determinant(d, d), 0.25) }

// determinant returns that of the covariance of the accounts' positions in one draw with those in
// another. It is negative where one is a mirror image of the other, however they are turned.
func determinant(a, b model.Draw) float64 {
	cov := func(x, y []float64) float64 { return stat.Covariance(x, y, nil) }
	if !a.InPlane() {
		return cov(a.Phi, b.Phi)
	}
	return cov(a.Phi, b.Phi)*cov(a.Phi2, b.Phi2) - cov(a.Phi, b.Phi2)*cov(a.Phi2, b.Phi)
}
