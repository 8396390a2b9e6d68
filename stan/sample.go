package stan

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Sampler holds settings of method=sample under CmdStan's own names.
type Sampler map[string]string

// samplerLayout is the order that CmdStan needs: each setting after its parent.
// An entry with a space after it is a parent, written as it stands.
var samplerLayout = []string{
	"method=sample ", "thin",
	"adapt ", "engaged", "gamma", "delta", "kappa", "t0", "init_buffer", "term_buffer", "window", "save_metric",
	"algorithm=hmc ", "engine", "max_depth", "int_time", "metric", "metric_file", "stepsize", "stepsize_jitter",
}

// KeepMetric returns settings under which warm-up tunes the step size alone.
// CmdStan has no switch for that, but with no first buffer and no window, the
// end of the first window is never reached.
func KeepMetric(warmup int) Sampler {
	return Sampler{"init_buffer": "0", "window": "0", "term_buffer": strconv.Itoa(warmup)}
}

// Decimal writes a number with no exponent, which CmdStan may not read.
func Decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (s Sampler) args(warmup, iterations int) []string {
	var args []string
	for _, name := range samplerLayout {
		if parent, isParent := strings.CutSuffix(name, " "); isParent {
			args = append(args, parent)
		} else if value, ok := s[name]; ok {
			args = append(args, name+"="+value)
		}
	}
	return slices.Insert(args, 1, "num_warmup="+strconv.Itoa(warmup), "num_samples="+strconv.Itoa(iterations))
}

// Iterations returns how many iterations after warm-up yield so many draws.
func (s Sampler) Iterations(draws int) int {
	thin, _ := strconv.Atoi(s["thin"])
	return draws * max(thin, 1)
}

const iterationPrefix = "Iteration:"

// Sample runs one chain from init. It tells advance of the iterations as they pass.
func (c Call) Sample(ctx context.Context, init Values, warmup, draws int, s Sampler, advance func(iterations int)) (*Table, error) {
	left := warmup + s.Iterations(draws)
	table, err := c.run(ctx, request{
		point:  init,
		output: []string{"refresh=1", "sig_figs=9"},
		method: append([]string{"init=" + c.pointName()}, s.args(warmup, s.Iterations(draws))...),
		reads:  s["metric_file"],
		check:  func(t *Table) error { return t.checkChain(draws) },
		onLine: func(line string) {
			if strings.HasPrefix(line, iterationPrefix) {
				left--
				advance(1)
			}
		},
	})
	advance(left) // all of them, if the chain was already done
	return table, err
}

// MetricName returns the name of the file that the setting save_metric makes.
func (c Call) MetricName() string { return c.Name + metricEnding }

func (t *Table) checkChain(draws int) error {
	if len(t.Rows) != draws {
		return fmt.Errorf("it has %d of %d draws", len(t.Rows), draws)
	}
	if !slices.ContainsFunc(t.Comments, func(c string) bool { return strings.HasPrefix(c, "Elapsed Time") }) {
		return errors.New("it ends before its timing footer")
	}
	return nil
}

// Divergences counts the transitions whose energy error passed about 1000. Static
// HMC has no column for them, but their acceptance probability underflows to 0.
func (t *Table) Divergences() (n int) {
	for _, divergent := range t.Column("divergent__") {
		n += int(divergent)
	}
	if t.Column("int_time__") != nil {
		for _, accept := range t.Column("accept_stat__") {
			if accept < math.SmallestNonzeroFloat64 {
				n++
			}
		}
	}
	return n
}
