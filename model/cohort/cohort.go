// Package cohort sorts users into cells of nearly the same likelihood, so that a sum over
// millions of users has a few thousand terms.
package cohort

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/perch/perch/model"
)

// Cohort holds users whose likelihoods differ only by the term t Σ s_j.
type Cohort struct {
	// Row is any one of the users' follows.
	Row   model.Row
	Cells []Cell
}

// Cell holds the users of a cohort whose sums of slopes are nearly the same.
type Cell struct {
	// Number counts the cells of all cohorts, in no order that matters.
	Number   int32
	Users    int
	SlopeSum r2.Vec
}

// Sort sorts users into cohorts, by their slopes under the reference draw. It also returns
// the number of each user's cell, which is −1 if they follow nothing.
func Sort(family model.Family, follows *model.Follows, reference model.Draw) ([]Cohort, []int32) {
	cellOf := slices.Repeat([]int32{-1}, follows.Len())
	if family.Counted() {
		return byRow(follows, reference, cellOf), cellOf
	}
	return byDegree(follows, reference, cellOf), cellOf
}

// BySecondAxis parts the cohort into those whose cells lie in one bin of the second axis. Each
// cell then has its part's mean sum of slopes on that axis. A cohort on a line has one part.
func (c Cohort) BySecondAxis() (parts []Cohort) {
	byBin := map[float64][]Cell{}
	for _, cell := range c.Cells {
		bin := math.Round(cell.SlopeSum.Y / (planeBinWidth * math.Sqrt(c.Row.Total())))
		byBin[bin] = append(byBin[bin], cell)
	}
	for _, bin := range slices.Sorted(maps.Keys(byBin)) {
		cells, sum, users := byBin[bin], 0.0, 0.0
		for _, cell := range cells {
			sum += float64(cell.Users) * cell.SlopeSum.Y
			users += float64(cell.Users)
		}
		for i := range cells {
			cells[i].SlopeSum.Y = sum / users
		}
		parts = append(parts, Cohort{c.Row, cells})
	}
	return parts
}

// ticks is a sum of slopes in whole ticks, so that it does not depend on their order.
type ticks struct{ x, y int64 }

const tick = 1.0 / (1 << 20)

func ticksOf(x r2.Vec) ticks { return ticks{int64(math.Round(x.X)), int64(math.Round(x.Y))} }

func (t ticks) plus(other ticks) ticks { return ticks{t.x + other.x, t.y + other.y} }

func (t ticks) over(divisor float64) r2.Vec {
	return r2.Vec{X: tick * float64(t.x) / divisor, Y: tick * float64(t.y) / divisor}
}

// binIndex names a bin by its place on each axis. A map is fastest with a key of one word.
type binIndex struct{ x, y int32 }

func (i binIndex) compare(other binIndex) int {
	return cmp.Or(cmp.Compare(i.x, other.x), cmp.Compare(i.y, other.y))
}

const planeBinWidth = 0.5

// byDegree serves a likelihood in which a user is how many accounts they follow, k, and the
// sum of those accounts' slopes. Bins of 0.1 √k in that sum, a tenth of its sd given t, leave
// a few thousand cells for any number of users. The plane's are wider, lest each user have
// one. They then lose 2% of the sum's variance given t.
func byDegree(follows *model.Follows, reference model.Draw, cellOf []int32) (cohorts []Cohort) {
	binWidth := 0.1
	if reference.InPlane() {
		binWidth = planeBinWidth
	}
	slopes := make([]ticks, len(reference.Phi))
	for j := range slopes {
		slopes[j] = ticksOf(model.Divide(reference.Slope(j), tick))
	}
	type bin struct {
		Cell
		sum ticks
	}
	bins := make([]map[binIndex]*bin, len(slopes)+1) // by degree
	rows, cells := make([]model.Row, len(bins)), int32(0)
	for user := range follows.Len() {
		degree := follows.Degree(user)
		if degree == 0 {
			continue
		}
		if bins[degree] == nil {
			bins[degree], rows[degree] = map[binIndex]*bin{}, follows.Row(user)
		}
		var sum ticks
		for _, j := range follows.Of(user) {
			sum = sum.plus(slopes[j])
		}
		inBins := sum.over(binWidth * math.Sqrt(float64(degree)))
		index := binIndex{int32(math.Round(inBins.X)), int32(math.Round(inBins.Y))}
		b := bins[degree][index]
		if b == nil {
			b = &bin{Cell: Cell{Number: cells}}
			bins[degree][index] = b
			cells++
		}
		b.Users++
		b.sum = b.sum.plus(sum)
		cellOf[user] = b.Number
	}

	// The cells are numbered again in their sorted order, which the users' does not affect.
	sorted := make([]int32, cells)
	cells = 0
	for degree, byIndex := range bins {
		c := Cohort{Row: rows[degree]}
		for _, index := range slices.SortedFunc(maps.Keys(byIndex), binIndex.compare) {
			b := byIndex[index]
			sorted[b.Number] = cells
			c.Cells = append(c.Cells, Cell{cells, b.Users, b.sum.over(float64(b.Users))})
			cells++
		}
		if c.Cells != nil {
			cohorts = append(cohorts, c)
		}
	}
	for user, number := range cellOf {
		if number >= 0 {
			cellOf[user] = sorted[number]
		}
	}
	return cohorts
}

// byRow serves any likelihood, at a cost for each distinct row.
func byRow(follows *model.Follows, reference model.Draw, cellOf []int32) (cohorts []Cohort) {
	for _, user := range follows.ByPattern() {
		row := follows.Row(user)
		if len(cohorts) == 0 || row.Compare(cohorts[len(cohorts)-1].Row) != 0 {
			var sum r2.Vec
			for i, j := range row.Accounts {
				sum = r2.Add(sum, r2.Scale(float64(row.Count(i)), reference.Slope(int(j))))
			}
			cohorts = append(cohorts, Cohort{row, []Cell{{Number: int32(len(cohorts)), SlopeSum: sum}}})
		}
		c := &cohorts[len(cohorts)-1].Cells[0]
		c.Users++
		cellOf[user] = c.Number
	}
	return cohorts
}
