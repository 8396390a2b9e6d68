package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/model/simulate"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

var quiet = progress.New(io.Discard)

func findCmdStan(ctx context.Context) (*stan.CmdStan, error) {
	cfg, err := config.Load(ctx, "", config.Flags{})
	if err != nil {
		return nil, err
	}
	return cfg.CmdStan.Setup().Ensure(ctx, quiet)
}

// gradientOfA times the cell-by-cell program on a matrix of the paper's size.
func (b *bench) gradientOfA(ctx context.Context) (seconds float64, err error) {
	cmdStan, err := findCmdStan(ctx)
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
	call := stan.Call{Name: "a", Data: "a.json"}
	call.Dir, err = os.MkdirTemp(b.work, "a") // in an old folder, the call would return its old result
	if err != nil {
		return 0, err
	}
	call.Model, err = cmdStan.Build(ctx, program, quiet)
	if err != nil {
		return 0, err
	}
	world := simulate.New(simulate.Population{Users: 10_000, Accounts: 176, MeanFollows: 20, InterestSD: 0.8})
	if err := variant.Data(world.Follows, nil).Write(filepath.Join(call.Dir, call.Data)); err != nil {
		return 0, err
	}
	// An iteration of static HMC takes a gradient for each step, and one to begin.
	const iterations, gradients = 4, 4 * (10 + 1)
	truth := &models.Point{Draw: world.Truth, Theta: world.Theta, Beta: world.Beta}
	sampler := stan.Sampler{"engaged": "false", "engine": "static", "stepsize": "0.0001", "int_time": "0.00105"}
	table, err := call.Sample(ctx, truth.Values(), 0, iterations, sampler, func(int) {})
	if err != nil {
		return 0, err
	}
	timing := slices.IndexFunc(table.Comments, func(c string) bool { return strings.HasSuffix(c, "(Sampling)") })
	_, err = fmt.Sscan(table.Comments[timing], &seconds)
	return seconds / gradients, err
}

// baselineA prints A's row, and returns its seconds.
func (b *bench) baselineA(ctx context.Context) (float64, error) {
	a, err := b.gradientOfA(ctx)
	if err == nil {
		row("A: a gradient, cell by cell, 10,000 × 176", fmt.Sprintf("%.0f ms", 1000*a), "", "")
	}
	return a, err
}

func (b *bench) stageOne(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	for _, c := range []struct{ data, target, follows, settings string }{
		{"us-2012", "35 A", "follows.csv", ""},
		{"france-2019", "130 A", "follows.csv.gz", "anchors.left=PS anchors.right=LR"},
		{"congress-2019", "100 A", "follows.csv", ""},
		{"news-shares", "186 A", "counts.csv",
			"stage1.model=counts anchors.left=nytimes.com anchors.right=foxnews.com"},
	} {
		dir := b.real(c.data)
		if dir == "" {
			continue
		}
		if _, err := b.fitRow(ctx, a, c.data, c.target, dir, c.follows, strings.Fields(c.settings)...); err != nil {
			return err
		}
	}
	return nil
}

// sampleSize times stage one on ten times its usual sample.
func (b *bench) sampleSize(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	dir, err := b.simulate(ctx, 600_000, 176, 8)
	if err != nil {
		return err
	}
	usual, err := b.fitRow(ctx, a, "simulated", "", dir, "follows.csv")
	if err != nil {
		return err
	}
	large, err := b.fitRow(ctx, a, "simulated", "", dir, "follows.csv", "sample.users=100000")
	if err != nil {
		return err
	}
	row("100,000 users against 10,000", fmt.Sprintf("%.1f ×", large/usual), "under 3 ×", "")
	return nil
}

// fitRow times "perch fit" without any compile, prints it against a, and returns its seconds.
func (b *bench) fitRow(
	ctx context.Context, a float64, work, target, dir, follows string, settings ...string,
) (float64, error) {
	took, record, err := b.job(ctx, "fit", dir, follows, settings...)
	if err != nil {
		return 0, err
	}
	for _, timing := range record.Seconds {
		if timing.Once() {
			took.seconds -= timing.Seconds
		}
	}
	one := record.StageOne
	row(fmt.Sprintf("perch fit, %s, %d × %d", work, one.Sample.Users, one.Sample.Accounts),
		fmt.Sprintf("%.1f s, ESS ≥ %.0f", took.seconds, one.Diagnostics.MinBulkESS),
		target, fmt.Sprintf("%.0f A", took.seconds/a))
	stepRows(record)
	return took.seconds, nil
}

// compile times the first model in an empty cache, and then a second.
func (b *bench) compile(ctx context.Context) error {
	a, err := b.baselineA(ctx)
	if err != nil {
		return err
	}
	cmdStan, err := findCmdStan(ctx)
	if err != nil {
		return err
	}
	for _, c := range []struct{ work, model, target string }{
		{"the first compile", "marginal", "280 A"}, {"a variant's compile", "party", "176 A"},
	} {
		took, err := b.time(ctx, "models", "check", c.model,
			"--set", "cmdstan.path="+cmdStan.Dir, "--set", "cmdstan.cache="+filepath.Join(b.work, "cache"))
		if err != nil {
			return err
		}
		row(c.work, fmt.Sprintf("%.0f s", took.seconds), c.target, fmt.Sprintf("%.0f A", took.seconds/a))
	}
	return nil
}
