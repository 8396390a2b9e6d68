package stan

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sourcegraph/conc/pool"
	"gonum.org/v1/gonum/floats"
)

// Hessian returns that of the log density at a point, on the unconstrained scale. It takes
// forward differences of the gradient in so many processes at a time. CmdStan's
// own takes twice the gradients, all on one core.
func (c Call) Hessian(ctx context.Context, at Values, workers int) ([][]float64, error) {
	const step = 1e-5
	centre, err := c.part(0).unconstrain(ctx, at)
	if err != nil {
		return nil, err
	}
	points := [][]float64{centre}
	for i := range centre {
		moved := slices.Clone(centre)
		moved[i] += step
		points = append(points, moved)
	}
	// The parts do not depend on the workers, so a run that resumes with others finds the same files.
	const gradientsPerPair, fewestWorthAProcess = 400, 10
	count := 2 * (1 + len(points)/gradientsPerPair)
	parts := slices.Collect(slices.Chunk(points, max(fewestWorthAProcess, (len(points)+count-1)/count)))
	processes := pool.New().WithMaxGoroutines(workers).WithContext(ctx).WithCancelOnError().WithFirstError()
	for i := range parts {
		processes.Go(func(ctx context.Context) (err error) {
			parts[i], err = c.part(i+1).gradients(ctx, parts[i])
			return err
		})
	}
	if err := processes.Wait(); err != nil {
		return nil, err
	}
	gradients := slices.Concat(parts...)
	for _, row := range gradients[1:] {
		floats.Sub(row, gradients[0])
		floats.Scale(1/step, row)
	}
	return gradients[1:], nil
}

// part returns the call under a numbered name.
func (c Call) part(i int) Call {
	c.Name = fmt.Sprintf("%s-%d", c.Name, i)
	return c
}

// unconstrain returns a point on the unconstrained scale. CmdStan shows that only in the
// diagnostics of a chain, so this takes one step that is too short to move.
func (c Call) unconstrain(ctx context.Context, at Values) ([]float64, error) {
	const args = "sig_figs=17 diagnostic_file=%s init=%s method=sample num_warmup=0 num_samples=1 " +
		"adapt engaged=false algorithm=hmc engine=static int_time=%[3]s metric=unit_e stepsize=%[3]s"
	_, err := c.run(ctx, request{
		point: at, args: fmt.Sprintf(args, partial+c.Name+diagnosticEnding, c.pointName(), Decimal(1e-15)),
	})
	if err != nil {
		return nil, err
	}
	table, err := request{check: func(t *Table) error { return t.checkRows(1) }}.read(c.Path(diagnosticEnding))
	if err != nil {
		return nil, &Failure{err, c.Path(".log")}
	}
	// The sampler's own columns are followed by the position, the momentum and the gradient.
	state := table.Rows[0][slices.Index(table.Names, "energy__")+1:]
	return state[:len(state)/3], nil
}

// gradients returns the log density's at each of some unconstrained points.
func (c Call) gradients(ctx context.Context, points [][]float64) ([][]float64, error) {
	table, err := c.run(ctx, request{
		point: Values{"params_r": points},
		args:  "sig_figs=17 method=log_prob unconstrained_params=" + c.pointName(),
		check: func(t *Table) error { return t.checkRows(len(points)) },
	})
	if err != nil {
		return nil, err
	}
	for i, row := range table.Rows {
		table.Rows[i] = row[1:] // after the density itself
		if sum := floats.Sum(row[1:]); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return nil, &Failure{ErrNotFinite, c.Path(".log")}
		}
	}
	return table.Rows, nil
}
