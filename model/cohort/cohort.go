// Package cohort sorts users into cells of nearly the same likelihood, so that a sum over
// millions of users has a few thousand terms.
package cohort

import (
	"maps"
	"math"
	"slices"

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
	SlopeSum float64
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

// byDegree serves a likelihood in which a user is two numbers: how many
// accounts they follow, k, and the sum of those accounts' slopes. Bins of 0.1 √k in
// that sum, a tenth of its sd given t, leave a few thousand cells for any number of users.
func byDegree(follows *model.Follows, reference model.Draw, cellOf []int32) (cohorts []Cohort) {
	// Slopes are counted in whole ticks, so that their sums do not depend on the order.
	const binWidth, tick = 0.1, 1.0 / (1 << 20)
	ticks := make([]int64, len(reference.Phi))
	for j := range ticks {
		ticks[j] = int64(math.Round(reference.Slope(j) / tick))
	}
	type bin struct {
		Cell
		ticks int64
	}
	bins := make([]map[int64]*bin, len(ticks)+1) // by degree
	rows, cells := make([]model.Row, len(bins)), int32(0)
	for user := range follows.Len() {
		degree := follows.Degree(user)
		if degree == 0 {
			continue
		}
		if bins[degree] == nil {
			bins[degree], rows[degree] = map[int64]*bin{}, follows.Row(user)
		}
		var sum int64
		for _, j := range follows.Of(user) {
			sum += ticks[j]
		}
		index := int64(math.Round(float64(sum) * tick / (binWidth * math.Sqrt(float64(degree)))))
		b := bins[degree][index]
		if b == nil {
			b = &bin{Cell: Cell{Number: cells}}
			bins[degree][index] = b
			cells++
		}
		b.Users++
		b.ticks += sum
		cellOf[user] = b.Number
	}

	// The cells are numbered again in their sorted order, which the users' does not affect.
	sorted := make([]int32, cells)
	cells = 0
	for degree, byIndex := range bins {
		c := Cohort{Row: rows[degree]}
		for _, index := range slices.Sorted(maps.Keys(byIndex)) {
			b := byIndex[index]
			sorted[b.Number] = cells
			c.Cells = append(c.Cells, Cell{cells, b.Users, tick * float64(b.ticks) / float64(b.Users)})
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
			sum := 0.0
			for i, j := range row.Accounts {
				sum += float64(row.Count(i)) * reference.Slope(int(j))
			}
			cohorts = append(cohorts, Cohort{row, []Cell{{Number: int32(len(cohorts)), SlopeSum: sum}}})
		}
		c := &cohorts[len(cohorts)-1].Cells[0]
		c.Users++
		cellOf[user] = c.Number
	}
	return cohorts
}
