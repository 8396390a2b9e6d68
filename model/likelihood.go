package model

import "github.com/perch/perch/internal/lattice"

// IntegrateUser sets a density to a user, and dst to the log of its integral under each draw.
func IntegrateUser(dst []float64, u Density, row Row, batch *lattice.Batch) {
	u.Set(row)
	window, peak := u.Locate()
	batch.Integrate(u.LogDensity, len(dst), window, peak)
	batch.LogIntegrals(dst)
}

// LogLikelihood returns log p(f | draw), with every user's θ and β integrated out. The
// family must not be a counted one.
func LogLikelihood(family Family, f *Follows, draw Draw) (sum float64) {
	u := family.Tabulate([]Draw{draw})()
	var batch lattice.Batch
	var log [1]float64
	for user := range f.Len() {
		IntegrateUser(log[:], u, f.Row(user), &batch)
		sum += log[0]
	}
	for j, followers := range f.Followers() {
		sum += float64(followers) * draw.Intercept(j)
	}
	return sum
}
