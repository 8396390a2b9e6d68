package model

import "github.com/perch/perch/internal/lattice"

// LogLikelihood returns log p(f | draw), with every user's θ and β integrated out. The
// family must not be a counted one.
func LogLikelihood(family Family, f *Follows, draw Draw) (sum float64) {
	u := family.Tabulate([]Draw{draw})()
	var batch lattice.Batch
	for user := range f.Len() {
		u.Set(f.Row(user))
		window, peak := u.Locate()
		batch.Integrate(u.LogDensity, 1, window, peak)
		sum += batch.LogIntegral(0)
	}
	for j, followers := range f.Followers() {
		sum += float64(followers) * draw.Intercept(j)
	}
	return sum
}
