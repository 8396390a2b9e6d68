// Package families lists the likelihoods that perch knows.
package families

import (
	"encoding/gob"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/plane"
)

// ByName holds every family.
var ByName = map[string]model.Family{
	distance.Family{}.Name(): distance.Family{},
	counts.Family{}.Name():   counts.Family{},
	plane.Family{}.Name():    plane.Family{},
}

// A fit passes from one process to another in gob, with its family.
func init() {
	for name, family := range ByName {
		gob.RegisterName(name, family)
	}
}
