package stan

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Sampler holds settings of method=sample under CmdStan's own names.
type Sampler map[string]string

// KeepMetric returns settings under which warm-up tunes the step size alone.
// CmdStan has no switch for that, but with no first buffer and no window, the
// end of the first window is never reached.
func KeepMetric(warmup int) Sampler {
	return Sampler{"init_buffer": "0", "window": "0", "term_buffer": strconv.Itoa(warmup)}
}

// IntegrationTime returns the int_time at which static HMC takes so many steps. CmdStan rounds
// int_time / stepsize down.
func IntegrationTime(steps int, stepSize float64) string {
	return Decimal((float64(steps) + 0.5) * stepSize)
}

// Steers reports whether any setting bears on how a chain moves, which thinning does not.
func (s Sampler) Steers() bool {
	_, thins := s["thin"]
	return len(s) > 1 || len(s) == 1 && !thins
}

// Decimal writes a number with no exponent, which CmdStan may not read.
func Decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// args returns the settings in the order that CmdStan needs: each after its parent.
func (s Sampler) args(warmup, iterations int) string {
	return fmt.Sprintf("method=sample num_warmup=%d num_samples=%d %s adapt %s algorithm=hmc %s", warmup, iterations,
		s.format("thin"),
		s.format("engaged gamma delta kappa t0 init_buffer term_buffer window save_metric"),
		s.format("engine max_depth int_time metric metric_file stepsize stepsize_jitter"))
}

// format writes name=value for each of the space-separated names that is set.
func (s Sampler) format(names string) (args string) {
	for name := range strings.FieldsSeq(names) {
		if value, ok := s[name]; ok {
			args += " " + name + "=" + value
		}
	}
	return args
}

// Iterations returns how many iterations after warm-up yield so many draws.
func (s Sampler) Iterations(draws int) int {
	thin, _ := strconv.Atoi(s["thin"]) // 0 if it is not set
	return draws * max(thin, 1)
}

// iterationPrefix starts each of CmdStan's lines of progress.
const iterationPrefix = "Iteration:"

// Sample runs one chain from init. It tells advance of the iterations as they pass.
func (c Call) Sample(
	ctx context.Context, init Values, warmup, draws int, s Sampler, advance func(iterations int),
) (*Table, error) {
	left := warmup + s.Iterations(draws)
	table, err := c.run(ctx, request{
		point:      init,
		args:       "refresh=1 sig_figs=9 init=" + c.pointName() + " " + s.args(warmup, s.Iterations(draws)),
		metricFile: s["metric_file"],
		check:      func(t *Table) error { return t.checkChain(draws) },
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
	var saved struct {
		InvMetric Raw `json:"inv_metric"`
	}
	err := c.readJSON(metricEnding, &saved)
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

// Unfinished returns the last line of progress of each chain in dir that has begun
// and not ended.
func Unfinished(dir string) (lines []string) {
	entries, _ := os.ReadDir(dir) // it need not exist yet
	for _, entry := range entries {
		name, isLog := strings.CutSuffix(entry.Name(), ".log")
		call := Call{Dir: dir, Name: name}
		if !isLog || exists(call.Path(".done")) {
			continue
		}
		log, _ := os.ReadFile(call.Path(".log"))
		if last := strings.LastIndex(string(log), iterationPrefix); last >= 0 {
			line, _, _ := strings.Cut(string(log[last:]), "\n")
			lines = append(lines, name+": "+strings.Join(strings.Fields(line), " "))
		}
	}
	return lines
}
