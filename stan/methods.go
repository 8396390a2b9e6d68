package stan

import (
	"context"
	"fmt"
	"strings"
)

// These methods ask for sig_figs=17, at which a float64 survives the trip through text.

// Optimize climbs by L-BFGS from init for at most so many iterations, towards the
// mode on the unconstrained scale. The table has one row. Where rounding ends the climb
// with a failed line search, that is the point reached.
func (c Call) Optimize(ctx context.Context, init Values, iterations int) (*Table, error) {
	const args = "sig_figs=17 init=%s method=optimize jacobian=true iter=%d algorithm=lbfgs history_size=30"
	lineSearchFailed := false
	return c.run(ctx, request{
		point: init,
		args:  fmt.Sprintf(args, c.pointName(), iterations),
		onLine: func(line string) {
			lineSearchFailed = lineSearchFailed || strings.Contains(line, "Line search failed")
		},
		stoppedShort: func() bool { return lineSearchFailed },
	})
}

// Laplace returns draws from the normal approximation at a point. They are no use unless the
// density is concave there.
func (c Call) Laplace(ctx context.Context, at Values, draws int) (*Table, error) {
	const args = "sig_figs=17 method=laplace mode=%s draws=%d calculate_lp=false"
	return c.run(ctx, request{
		point: at,
		args:  fmt.Sprintf(args, c.pointName(), draws),
		check: func(t *Table) error { return t.checkRows(draws) },
	})
}

// Complete returns a table with one row: the given parameters, random values of
// any others, and all that the program derives from them.
func (c Call) Complete(ctx context.Context, given Values) (*Table, error) {
	const args = "sig_figs=17 init=%s method=sample num_warmup=0 num_samples=1 adapt engaged=false " +
		"algorithm=fixed_param"
	return c.run(ctx, request{point: given, args: fmt.Sprintf(args, c.pointName())})
}

// LogDensity returns the log density at a point, without the constants that
// "~" statements drop.
func (c Call) LogDensity(ctx context.Context, at Values) (float64, error) {
	const args = "sig_figs=17 method=log_prob constrained_params="
	table, err := c.run(ctx, request{point: at, args: args + c.pointName()})
	if err != nil {
		return 0, err
	}
	return table.Rows[0][0], nil
}
