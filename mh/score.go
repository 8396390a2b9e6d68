package mh

import (
	"context"

	"github.com/perch/perch/model"
)

// Scorer scores users against one fit. Its tables fill as it works, so later calls are
// faster. Any number of goroutines may share it.
type Scorer struct {
	settings   Settings
	fit        *model.Fit
	draws      []model.Draw
	newDensity func() model.Density
}

// NewScorer returns a Scorer with empty tables.
func NewScorer(fit *model.Fit, settings Settings) *Scorer {
	draws := settings.drawsOf(fit)
	return &Scorer{settings, fit, draws, fit.Family.Tabulate(draws)}
}

// sampler is a method, with one worker's memory.
type sampler interface {
	score(follows model.Row, pattern uint64) model.Score
}

func (s *Scorer) newSampler() sampler {
	if s.settings.Method == RandomWalk {
		return &randomWalk{family: s.fit.Family, draws: s.draws, seed: s.settings.Seed}
	}
	density := s.newDensity()
	if plane, ok := density.(model.PlaneDensity); ok {
		return margins{s.samplerOf(plane), s.samplerOf(plane.Second())}
	}
	return s.samplerOf(density)
}

func (s *Scorer) samplerOf(density model.Density) sampler {
	switch s.settings.Method {
	case Metropolis:
		return &metropolis{posterior: posterior{Density: density}, seed: s.settings.Seed}
	case Quadrature:
		return &quadrature{posterior: posterior{Density: density}}
	default:
		panic("mh: unknown method " + s.settings.Method)
	}
}

// margins scores a user in the plane one axis at a time, with the other integrated out as β is.
type margins struct{ first, second sampler }

func (m margins) score(follows model.Row, pattern uint64) model.Score {
	return withSecondAxis(m.first.score(follows, pattern), m.second.score(follows, ^pattern))
}

// Score scores the users from ≤ i < to of follows, whose accounts must be the fit's. It
// hands emit one block of scores after another, in the users' order, and none after the
// first failure. It returns how many distinct follow patterns there were.
func (s *Scorer) Score(
	ctx context.Context, follows *model.Follows, from, to int, emit func([]model.Score) error,
) (distinct int, err error) {
	follows = follows.For(s.fit.Family)
	workers := newPool(ctx, s.settings.Workers, s.newSampler)
	seen := patterns{follows: follows}
	byPattern := scoreStore{inPlane: s.fit.Family.Dimensions() == 2} // touched only in handing on, which is in order

	largest := largestBlock(s.fit.Family)
	if s.settings.Method == RandomWalk {
		largest = 8
	}
	size := blockSize(to-from, s.settings.Workers, largest)
	for first := from; first < to && workers.ctx.Err() == nil; first += size {
		b := seen.block(first, min(size, to-first))
		var fresh []model.Score
		workers.add(func(worker sampler) {
			fresh = b.scoreNew(workers.ctx, worker, follows, s.fit)
		}, func() error {
			byPattern.add(fresh)
			return emit(byPattern.gather(b.patterns))
		})
	}
	return seen.count, workers.wait()
}
