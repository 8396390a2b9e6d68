package stan

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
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

// AdaptedMetric returns the metric that a call with save_metric left, in the form
// that metric_file takes. CmdStan cannot read its own file, which holds a string.
func (c Call) AdaptedMetric() (Values, error) {
	text, err := os.ReadFile(c.Path(metricEnding))
	if err != nil {
		return nil, err
	}
	var saved struct {
		InvMetric Raw `json:"inv_metric"`
	}
	err = json.Unmarshal(text, &saved)
	return Values{"inv_metric": saved.InvMetric}, err
}

func (t *Table) checkRows(draws int) error {
	if len(t.Rows) != draws {
		return fmt.Errorf("it has %d of %d draws", len(t.Rows), draws)
	}
	return nil
}

func (t *Table) checkChain(draws int) error {
	if err := t.checkRows(draws); err != nil {
		return err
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

// Unfinished returns a line for each chain in dir that has begun and not ended.
func Unfinished(dir string) (lines []string) {
	entries, _ := os.ReadDir(dir) // it need not exist yet
	for _, entry := range entries {
		name, isLog := strings.CutSuffix(entry.Name(), ".log")
		if call := (Call{Dir: dir, Name: name}); isLog && !exists(call.Path(".done")) {
			log, _ := os.ReadFile(call.Path(".log"))
			if last := strings.LastIndex(string(log), iterationPrefix); last >= 0 {
				line, _, _ := strings.Cut(string(log[last:]), "\n")
				lines = append(lines, name+": "+strings.Join(strings.Fields(line), " "))
			}
		}
	}
	return lines
}
