package validate

import "math"

// band is a range of numbers of follows.
type band struct {
	name        string
	least, most int32
	// plotted leaves out of figures the bands that overlap others, which tables have
	// because the literature reports them.
	plotted bool
}

const unbounded = math.MaxInt32

// bands starts with the one that holds everybody.
var bands = []band{
	{"all", 0, unbounded, true},
	{"3+", 3, unbounded, false},
	{"10+", 10, unbounded, false},
	{"1", 1, 1, true},
	{"2", 2, 2, true},
	{"3-9", 3, 9, true},
	{"10-29", 10, 29, true},
	{"30+", 30, unbounded, true},
}

func (b band) holds(follows int32) bool { return follows >= b.least && follows <= b.most }
