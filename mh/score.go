package mh

import (
	"context"

	"github.com/sourcegraph/conc/stream"

	"github.com/perch/perch/internal/distance"
	"github.com/perch/perch/model"
)

// Method names a way to estimate a user's posterior.
type Method string

// The methods of stage two.
const (
	Metropolis Method = "mh"
	Quadrature Method = "quadrature"
	RandomWalk Method = "random-walk"
)

// Settings steer stage two.
type Settings struct {
	Family  model.Family
	Method  Method
	Seed    uint64
	Workers int
}

// scorer is one worker's state.
type scorer interface {
	score(follows model.Row, pattern uint64) model.Score
}

// Score scores the users from ≤ i < to of follows, whose accounts must be those
// of the draws. It hands emit one block of scores after another, in the users'
// order, and returns how many distinct follow patterns there were.
func Score(ctx context.Context, draws []model.Draw, follows *model.Follows, from, to int, settings Settings,
	emit func(scores []model.Score) error,
) (distinct int, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	idle := newScorers(draws, settings)
	pool := stream.New().WithMaxGoroutines(settings.Workers)
	if settings.Family != model.Counts {
		once := *follows
		once.Counts, follows = nil, &once
	}
	seen := newPatterns(follows)
	var byPattern scoreStore // touched only by callbacks, which run in order

	size := blockSize(to-from, settings)
	for first := from; first < to && ctx.Err() == nil; first += size {
		b := newBlock(seen, first, min(size, to-first))
		pool.Go(func() stream.Callback {
			worker := <-idle
			fresh := b.scoreNew(ctx, worker, follows)
			idle <- worker
			return func() {
				if ctx.Err() != nil {
					return
				}
				byPattern.add(fresh)
				if err := emit(byPattern.gather(b.patterns)); err != nil {
					cancel(err)
				}
			}
		})
	}
	pool.Wait()
	return len(seen.firstUser), context.Cause(ctx)
}

// newScorers returns a channel that holds a scorer for each worker.
func newScorers(draws []model.Draw, settings Settings) chan scorer {
	newDensity := densities(settings.Family, draws)
	scorers := make(chan scorer, settings.Workers)
	for range settings.Workers {
		switch settings.Method {
		case Metropolis:
			scorers <- &metropolis{posterior: posterior{density: newDensity()}, seed: settings.Seed}
		case Quadrature:
			scorers <- &quadrature{posterior: posterior{density: newDensity()}}
		case RandomWalk:
			scorers <- &randomWalk{family: settings.Family, draws: draws, seed: settings.Seed}
		default:
			panic("mh: unknown method " + settings.Method)
		}
	}
	return scorers
}

// densities returns a maker of densities that share one set of tables.
func densities(family model.Family, draws []model.Draw) func() density {
	if family == model.Counts {
		tables := distance.NewCountTables(draws)
		return func() density { return tables.NewUser() }
	}
	tables := distance.NewTables(draws)
	return func() density { return tables.NewUser() }
}

// blockSize gives every worker several blocks, each under a second's work.
func blockSize(users int, settings Settings) int {
	most := 1 << 15
	if settings.Method == RandomWalk {
		most = 8
	} else if settings.Family == model.Counts {
		most = 256
	}
	return min(users/(8*settings.Workers)+1, most)
}
