package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

// gradientOfA times the cell-by-cell program on a matrix of the paper's size.
func (b *bench) gradientOfA(ctx context.Context) (seconds float64, err error) {
	cfg, err := config.Load(ctx, "", config.Flags{})
	if err != nil {
		return 0, err
	}
	quiet := progress.New(io.Discard)
	cmdStan, err := stan.Setup{Path: cfg.CmdStan.Path, Cache: cfg.CmdStan.Cache}.Ensure(ctx, quiet)
	if err != nil {
		return 0, err
	}
	program, err := cmdStan.Load(ctx, "examples/cell-by-cell.stan")
	if err != nil {
		return 0, err
	}
	variant, err := models.NewVariant(&models.Source{}, program, nil, models.Extras{})
	if err != nil {
		return 0, err
	}
	call := stan.Call{Dir: b.work, Name: "a", Data: "a.json"}
	if call.Model, err = cmdStan.Build(ctx, program, quiet); err != nil {
		return 0, err
	}
	world := model.Simulate(model.Population{Users: 10_000, Accounts: 176, MeanFollows: 20, InterestSD: 0.8})
	if err := variant.Data(world.Follows, nil).Write(filepath.Join(call.Dir, call.Data)); err != nil {
		return 0, err
	}
	// An iteration of static HMC takes a gradient for each step, and one to begin.
	const iterations, gradients = 4, 4 * (10 + 1)
	table, err := call.Sample(ctx, (&models.Point{Draw: world.Truth, Theta: world.Theta, Beta: world.Beta}).Values(), 0, iterations,
		stan.Sampler{"engaged": "false", "engine": "static", "stepsize": "0.0001", "int_time": "0.00105"}, func(int) {})
	if err != nil {
		return 0, err
	}
	_, err = fmt.Sscan(table.Comments[slices.IndexFunc(table.Comments, func(c string) bool { return strings.HasSuffix(c, "(Sampling)") })], &seconds)
	return seconds / gradients, err
}

func (b *bench) stageOne(ctx context.Context) error {
	a, err := b.gradientOfA(ctx)
	if err != nil {
		return err
	}
	row("A: a gradient, cell by cell, 10,000 × 176", fmt.Sprintf("%.0f ms", 1000*a), "", "")
	fit := func(work, target, dir, follows string, settings ...string) (seconds float64) {
		if err != nil {
			return 0
		}
		args, out := b.job("fit", dir, follows, settings...)
		var took cost
		var record *runfolder.Record
		if took, err = b.time(ctx, args...); err != nil {
			return 0
		}
		if record, err = runfolder.ReadRecord(out); err != nil {
			return 0
		}
		one := record.StageOne
		row(fmt.Sprintf("perch fit, %s, %d × %d", work, one.Sample.Users, one.Sample.Accounts),
			fmt.Sprintf("%.1f s, ESS ≥ %.0f", took.seconds, one.Diagnostics.MinBulkESS), target, fmt.Sprintf("%.0f gradients of A", took.seconds/a))
		return took.seconds
	}

	if dir, ok := b.real("us-2012"); ok {
		fit("us-2012", "20 s, 100 A", dir, "follows.csv")
	}
	if dir, ok := b.real("france-2019"); ok {
		fit("france-2019", "120 s", dir, "follows.csv.gz", "anchors.left=PS", "anchors.right=LR")
	}
	if dir, ok := b.real("congress-2019"); ok {
		fit("congress-2019", "", dir, "follows.csv")
	}
	wide, wideErr := b.simulate(ctx, 200_000, 620, 3)
	tall, tallErr := b.simulate(ctx, 600_000, 176, 8)
	err = cmp.Or(err, wideErr, tallErr)
	fit("simulated", "120 s", wide, "follows.csv")
	few, many := fit("simulated", "", tall, "follows.csv"), fit("simulated", "", tall, "follows.csv", "sample.users=100000")
	if err == nil {
		row("100,000 users against 10,000", fmt.Sprintf("%.1f ×", many/few), "under 3 ×", "")
	}
	return err
}
