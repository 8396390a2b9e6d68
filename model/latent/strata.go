package latent

import (
	"context"
	"maps"
	"slices"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/floats"
)

// stratum holds the users who share a row of the design and a cell, and so a posterior.
type stratum struct {
	number, row int
	*cell
	users []int32
	// standsFor is how many users the stratum stands for when the fit's draws are tried, or 0.
	standsFor float64
}

func (s *stratum) size() float64 { return float64(len(s.users)) }

func (l *Likelihoods) stratify(d Design) (strata []stratum) {
	for row, users := range d.Users {
		byCell := map[int32][]int32{}
		for _, user := range users {
			byCell[l.cellOf[user]] = append(byCell[l.cellOf[user]], user)
		}
		for _, number := range slices.Sorted(maps.Keys(byCell)) {
			members := byCell[number]
			strata = append(strata, stratum{len(strata), row, &l.cells[number], members, float64(len(members))})
		}
	}
	return strata
}

// subsample has about a thousand strata stand for all. It samples systematically, in proportion to
// leverage, so that a rare level is not missed.
func subsample(strata []stratum, ls *leastSquares) {
	const size = 1000
	if len(strata) <= size {
		return
	}
	due := 0.5
	for i := range strata {
		s := &strata[i]
		chance := min(1, size*s.size()*ls.leverage[s.row]/float64(ls.columns()))
		due += chance
		s.standsFor = 0
		if due >= 1 {
			due--
			s.standsFor = s.size() / chance
		}
	}
}

// sumOver returns the sum of what the strata add to a vector of the given length. They are dealt
// into parts by their number alone, so that the sum does not depend on the cores.
func sumOver(
	ctx context.Context, strata []stratum, length int, add func(sum []float64, s *stratum, b *belief),
) ([]float64, error) {
	const mostParts, smallestPart = 8, 100
	parts := make([][]float64, min(mostParts, 1+len(strata)/smallestPart))
	iter.ForEachIdx(parts, func(part int, sum *[]float64) {
		*sum = make([]float64, length)
		b := &belief{}
		for i := part; i < len(strata) && ctx.Err() == nil; i += len(parts) {
			add(*sum, &strata[i], b)
		}
	})
	for _, sum := range parts[1:] {
		floats.Add(parts[0], sum)
	}
	return parts[0], context.Cause(ctx)
}
