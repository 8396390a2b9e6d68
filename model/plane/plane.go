// Package plane is the distance family with θ and φ in a plane.
//
// The log odds of a follow are α_j + β − γ|θ − φ_j|², so a user is three numbers: their
// degree, and the sums of their accounts' slopes on the two axes. Turning or mirroring the
// plane changes no probability, and [Turn] settles which way it lies.
package plane

import (
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

// Family implements model.Family. Its definition is that of the distance family.
type Family struct{ distance.Family }

// Name implements model.Family.
func (Family) Name() string { return "plane" }

// Dimensions implements model.Family.
func (Family) Dimensions() int { return 2 }

// Tabulate implements model.Family. Each density is a [model.PlaneDensity].
func (Family) Tabulate(draws []model.Draw) func() model.Density {
	t := newTables(draws)
	return func() model.Density { return t.newDensity() }
}
