package main

import (
	"context"
	"fmt"

	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/mh"
)

var stepTargets = map[string]string{"Fitting the scale": "5 s"}

// scale times whole runs, file to file.
func (b *bench) scale(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	perEdge := map[mh.Method]cost{}
	for _, users := range []int{3_000_000, 30_800_000} {
		dir, err := b.simulate(ctx, users, 620, 1.8)
		if err != nil {
			return err
		}
		for i, method := range []mh.Method{mh.Metropolis, mh.Quadrature} {
			took, record, err := b.job(ctx, "run", dir, "follows.csv", "stage2.method="+string(method))
			if err != nil {
				return err
			}
			edges, target, growth := float64(record.Data.Follows), "", ""
			if small, ok := perEdge[method]; ok {
				target = []string{"709 A, 120 s, 3.0 GB", "300 s, 4 GB"}[i]
				growth = fmt.Sprintf("%.0f A; per follow, %.2f × the time and %.2f × the memory", took.seconds/a,
					took.seconds/edges/small.seconds, took.gigabytes/edges/small.gigabytes)
			}
			perEdge[method] = cost{seconds: took.seconds / edges, gigabytes: took.gigabytes / edges}
			row(fmt.Sprintf("perch run, %s, %.1f M users, %.1f M follows", method, float64(users)/1e6, edges/1e6),
				took.String(), target, growth)
			stepRows(record)
		}
	}
	return nil
}

// longTail times whole runs in which nearly all accounts are placed. The first is the baseline:
// it has as many follows as the second, and a quarter of its users × accounts.
func (b *bench) longTail(ctx context.Context) error {
	var baseline cost
	for _, accounts := range []int{5000, 20_000} {
		dir, err := b.simulate(ctx, 3_000_000, accounts, 3, "--popularity-sd", "1.5")
		if err != nil {
			return err
		}
		took, record, err := b.job(ctx, "run", dir, "follows.csv")
		if err != nil {
			return err
		}
		target, growth := "", ""
		if baseline.seconds > 0 {
			target, growth = "180 s, 2 GB", fmt.Sprintf("%.2f × the time", took.seconds/baseline.seconds)
		}
		baseline = took
		millions := float64(record.Data.Follows) / 1e6
		row(fmt.Sprintf("perch run, %d accounts, 3 M users, %.1f M follows", accounts, millions),
			took.String(), target, growth)
		stepRows(record)
	}
	return nil
}

func stepRows(record *runfolder.Record) {
	for _, timing := range record.Seconds {
		row("  "+timing.Step, fmt.Sprintf("%.1f s", timing.Seconds), stepTargets[timing.Step], "")
	}
}
