package mh

import (
	"context"
	"slices"

	"github.com/perch/perch/model"
)

// block is a run of consecutive users.
type block struct {
	patterns []uint32 // of each user
	newUsers []int    // those whose pattern no earlier user has
}

// blockSize gives every worker several blocks.
func blockSize(users, workers, largest int) int { return min(users/(8*workers)+1, largest) }

// largestBlock is as many users as a family's density serves in under a second.
func largestBlock(family model.Family) int {
	if family.Counted() {
		return 256
	}
	if family.Dimensions() == 2 {
		return 1 << 12
	}
	return 1 << 15
}

// scoreNew returns the scores of b.newUsers. Users with equally many follows
// read the same table, so they are taken together while it is in the cache.
func (b block) scoreNew(ctx context.Context, worker sampler, f *model.Follows, fit *model.Fit) []model.Score {
	order := make([]int, len(b.newUsers))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return f.Degree(b.newUsers[i]) - f.Degree(b.newUsers[j]) })
	scores := make([]model.Score, len(order))
	for _, i := range order {
		switch follows := f.Row(b.newUsers[i]); {
		case ctx.Err() != nil:
			return nil
		case len(follows.Accounts) == 0:
			scores[i] = unscored(fit)
		default:
			scores[i] = worker.score(follows, hashPattern(follows))
		}
		if fit.Approximate && scores[i].Status == model.OK {
			scores[i].Status = model.Approximate
		}
	}
	return scores
}
