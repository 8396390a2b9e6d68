package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// patternsPerSecond times stage two from empty tables, on 620 accounts.
func patternsPerSecond(ctx context.Context, method mh.Method, users int, inPlane bool) (float64, error) {
	world := simulate.New(simulate.Population{
		Users: users, Accounts: 620, MeanFollows: 3, InterestSD: 1.4, InPlane: inPlane, Seed: 7,
	})
	settings := mh.DefaultSettings
	settings.Method, settings.Workers = method, runtime.GOMAXPROCS(0)
	fit, start := &model.Fit{Family: world.Family, Draws: testkit.Jitter(world.Truth, 100, 0.07)}, time.Now()
	patterns, err := mh.NewScorer(fit, settings).Score(ctx, world.Follows, 0, users,
		func([]model.Score) error { return nil })
	return float64(patterns) / time.Since(start).Seconds(), err
}

func (b *bench) stageTwo(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	walk, err := patternsPerSecond(ctx, mh.RandomWalk, 60, false)
	if err != nil {
		return err
	}
	row("B: random-walk, distinct patterns, 620 accounts", fmt.Sprintf("%.1f a second", walk), "", "")
	for i, method := range []mh.Method{mh.Metropolis, mh.Quadrature} {
		rate, err := patternsPerSecond(ctx, method, 1_000_000, false)
		if err != nil {
			return err
		}
		row(string(method)+", distinct patterns, 620 accounts", fmt.Sprintf("%.0f a second", rate),
			[]string{"25,800 in each A; 1,000 B", "150,000; 5,000 B"}[i],
			fmt.Sprintf("%.0f in each A; %.0f × B", rate*a, rate/walk))
	}

	dir := b.real("tweetscores")
	if dir == "" {
		return nil
	}
	if _, err := b.time(ctx, "import", dir+"/posterior_samples.rdata", "--out", "tweetscores"); err != nil {
		return err
	}
	best := math.Inf(1)
	for range 5 {
		took, err := b.time(ctx, "score", "--fit", "tweetscores", "--user", "nytimes,maddow")
		if err != nil {
			return err
		}
		best = min(best, took.seconds)
	}
	row("perch score --user, 1,150 accounts, best of 5", fmt.Sprintf("%.3f s", best), "0.2 s", "")
	return nil
}
