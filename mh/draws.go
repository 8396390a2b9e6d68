package mh

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// MostUserDraws is the most draws of θ that a user can be given.
const MostUserDraws = 1000

// Drawer draws each user's θ from their posterior, by inverting its distribution function.
// Column c is drawn given one stage-one draw, the same for everybody, so a statistic of a
// column varies over the columns as the fit's uncertainty requires. These are the plausible
// values of educational surveys.
//
// The method in the settings plays no part. Any number of goroutines may share a Drawer.
type Drawer struct {
	settings   Settings
	family     model.Family
	columns    int
	newDensity func() model.Density
}

// NewDrawer returns a Drawer of so many columns. They rest on evenly spaced ones of the
// stage-one draws that the scores average over, and start over if those run out.
func NewDrawer(fit *model.Fit, settings Settings, columns int) *Drawer {
	return &Drawer{settings, fit.Family, columns, fit.Family.Tabulate(model.Thin(settings.drawsOf(fit), columns))}
}

// Draw hands emit each user's draws, in the users' order, and none after the first failure.
// In the plane, those of the second axis follow those of the first, in the same order.
// They are NaN for a user who follows nothing. The accounts of follows must be the fit's.
func (d *Drawer) Draw(ctx context.Context, follows *model.Follows, emit func(user int, theta []float64) error) error {
	follows = follows.For(d.family)
	workers := newPool(ctx, d.settings.Workers, func() *inverter {
		return &inverter{posterior: posterior{Density: d.newDensity()}, columns: d.columns}
	})
	const mostValues = 1 << 20 // in a block
	size := min(blockSize(follows.Len(), d.settings.Workers, largestBlock(d.family)), mostValues/d.columns)
	for first := 0; first < follows.Len() && workers.ctx.Err() == nil; first += size {
		var block []drawnUser
		workers.add(func(worker *inverter) {
			block = d.uniforms(follows, first, min(size, follows.Len()-first))
			worker.invertAll(workers.ctx, block)
		}, func() error {
			for i := range block {
				if err := emit(first+i, block[i].values); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return workers.wait()
}

// drawnUser is a user whose values are first uniform, and then draws of θ.
type drawnUser struct {
	follows model.Row
	pattern uint64
	values  []float64
}

// uniforms returns n users from first on. Each has a stream of their own, seeded by their id.
func (d *Drawer) uniforms(follows *model.Follows, first, n int) []drawnUser {
	each := d.columns * d.family.Dimensions()
	users, values := make([]drawnUser, n), make([]float64, n*each)
	var rng rand.PCG
	for i := range users {
		row := follows.Row(first + i)
		users[i] = drawnUser{row, hashPattern(row), values[i*each:][:each:each]}
		seed := xxh3.Hash128Seed(follows.Users.Bytes(first+i), d.settings.Seed^users[i].pattern)
		rng.Seed(seed.Hi, seed.Lo)
		for c := range each {
			users[i].values[c] = uniform(rng.Uint64())
		}
	}
	return users
}

// inverter turns uniforms into draws of θ, with one worker's memory.
type inverter struct {
	posterior
	logs    []float64 // of each node's probability, under one draw
	cdf     cdf
	columns int
	// across holds the second axis at each node of the first.
	across []shiftedCDF
}

// shiftedCDF is a distribution that each draw shifts by an amount of its own.
type shiftedCDF struct {
	cdf
	shifts []float64
}

// invertAll takes users with the same follows together, since they have one posterior, and
// those with equally many one after another, since they read the same table.
func (v *inverter) invertAll(ctx context.Context, block []drawnUser) {
	users := make([]*drawnUser, len(block))
	for i := range users {
		users[i] = &block[i]
	}
	slices.SortFunc(users, func(a, b *drawnUser) int {
		return cmp.Or(len(a.follows.Accounts)-len(b.follows.Accounts), cmp.Compare(a.pattern, b.pattern))
	})
	for len(users) > 0 && ctx.Err() == nil {
		same := 1
		for same < len(users) && users[same].follows.Compare(users[0].follows) == 0 {
			same++
		}
		v.invert(users[:same])
		users = users[same:]
	}
}

// invert serves users who all have the same follows.
func (v *inverter) invert(users []*drawnUser) {
	if len(users[0].follows.Accounts) == 0 {
		for _, user := range users {
			floats.AddConst(math.NaN(), user.values)
		}
		return
	}
	v.tabulate(users[0].follows)
	v.logs = vec.Resize(v.logs, v.Len())
	floor := math.Log(leastProbability)
	for d, mass := range v.Mass {
		logTotal := v.Shift[d] + math.Log(mass)
		for i, row := range v.Rows {
			v.logs[i] = max(row.Log[d]-logTotal, floor)
		}
		v.cdf.set(v.Window, v.logs)
		for _, user := range users {
			for c := d; c < v.columns; c += len(v.Mass) {
				user.values[c] = v.cdf.quantile(user.values[c])
			}
		}
	}
	if plane, ok := v.Density.(model.PlaneDensity); ok {
		v.invertSecond(plane, users)
	}
}

// invertSecond draws the second coordinates given the first. Between two nodes of the first
// axis, a quantile of the second is taken to move in a straight line.
func (v *inverter) invertSecond(plane model.PlaneDensity, users []*drawnUser) {
	v.across = vec.Resize(v.across, v.Len())
	for i := range v.across {
		section, shifts := plane.Across(v.Node(i))
		v.logs = v.logs[:0]
		for _, log := range section.Nodes() {
			v.logs = append(v.logs, max(log, math.Log(leastProbability)))
		}
		v.across[i].set(section.Window, v.logs)
		v.across[i].shifts = append(v.across[i].shifts[:0], shifts...)
	}
	for _, user := range users {
		seconds := user.values[v.columns:]
		for c, p := range seconds {
			node, part := v.Between(user.values[c])
			at := func(node int) float64 { return v.across[node].quantile(p) + v.across[node].shifts[c%len(v.Mass)] }
			seconds[c] = (1-part)*at(node) + part*at(node+1)
		}
	}
}

// uniform maps random bits to [0, 1).
func uniform(random uint64) float64 { return float64(int64(random>>11)) / (1 << 53) }
