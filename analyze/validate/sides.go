package validate

import (
	"sort"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/radix"
)

// partisan is a user who is registered on a side.
type partisan struct {
	theta   float32
	follows int32
}

// partisans are one side's users in order of θ, so that no band has to sort its own.
type partisans []radix.Item[partisan]

// bySide returns the users on the left and those on the right.
func bySide(labelled *results.Labels[side]) (onLeft, onRight partisans) {
	all := make(partisans, 0, labelled.Rows[finding.Matched])
	lefts := 0
	for user, s := range labelled.ByUser() {
		score := labelled.Users.Scores[user]
		item := radix.Item[partisan]{Low: radix.KeyOf(score.Theta), Value: partisan{score.Theta, score.Follows}}
		if s == right {
			item.High = 1
		} else {
			lefts++
		}
		all = append(all, item)
	}
	radix.Sort(all)
	return all[:lefts], all[lefts:]
}

// appendThetas appends the θ of those who are in a band.
func (p partisans) appendThetas(thetas []float64, b band) []float64 {
	for _, user := range p {
		if b.holds(user.Value.follows) {
			thetas = append(thetas, float64(user.Value.theta))
		}
	}
	return thetas
}

// countUpTo returns how many of the sorted thetas are not above centre, in the single
// precision of users' scores.
func countUpTo(thetas []float64, centre float64) int {
	return sort.Search(len(thetas), func(i int) bool { return float32(thetas[i]) > float32(centre) })
}
