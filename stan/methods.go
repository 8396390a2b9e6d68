package stan

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
)

const fullPrecision = "sig_figs=17"

// Optimize climbs by L-BFGS from init for at most so many iterations, towards the
// mode on the unconstrained scale. The table has one row.
func (c Call) Optimize(ctx context.Context, init Values, iterations int) (*Table, error) {
	return c.run(ctx, request{
		point:  init,
		output: []string{fullPrecision},
		method: []string{
			"init=" + c.pointName(), "method=optimize", "jacobian=true", "iter=" + strconv.Itoa(iterations),
			"algorithm=lbfgs", "history_size=30",
		},
	})
}

// Laplace returns draws from the normal approximation at a point, and the
// Hessian of the log density there on the unconstrained scale.
func (c Call) Laplace(ctx context.Context, at Values, draws int) (_ *Table, hessian [][]float64, err error) {
	table, err := c.run(ctx, request{
		point:  at,
		output: []string{fullPrecision, "diagnostic_file=" + partial + c.Name + hessianEnding},
		method: []string{"method=laplace", "mode=" + c.pointName(), "draws=" + strconv.Itoa(draws), "calculate_lp=false"},
		check:  func(t *Table) error { return t.checkRows(draws) },
	})
	if err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(c.Path(hessianEnding))
	if err != nil {
		return nil, nil, err
	}
	var diagnostic struct{ Hessian [][]float64 }
	if err := json.Unmarshal(text, &diagnostic); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", c.Path(hessianEnding), err)
	}
	return table, diagnostic.Hessian, nil
}

// Complete returns a table with one row: the given parameters, random values of
// any others, and all that the program derives from them.
func (c Call) Complete(ctx context.Context, given Values) (*Table, error) {
	return c.run(ctx, request{
		point:  given,
		output: []string{fullPrecision},
		method: []string{"init=" + c.pointName(), "method=sample", "num_warmup=0", "num_samples=1", "adapt", "engaged=false", "algorithm=fixed_param"},
	})
}

// LogDensity returns the log density at a point, without the constants that
// "~" statements drop.
func (c Call) LogDensity(ctx context.Context, at Values) (float64, error) {
	table, err := c.run(ctx, request{
		point:  at,
		output: []string{fullPrecision},
		method: []string{"method=log_prob", "constrained_params=" + c.pointName()},
	})
	if err != nil {
		return 0, err
	}
	return table.Rows[0][0], nil
}
