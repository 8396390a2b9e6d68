package stageone

import (
	"fmt"
	"math"
	"strings"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/model"
)

// maxGridError bounds the sd of the log density's error over the posterior. To
// first order, no estimate then moves by more than this many of its own sds.
const maxGridError = 0.1

// hopelessRhat marks chains that are in different places, and not merely slow.
const hopelessRhat = 1.5

// verdict works out a Convergence.
type verdict struct {
	model.Convergence
	worstRhat, worstESS string
	// stuck names a quantity that never moved, and so has no diagnostics.
	stuck string
}

func newVerdict(ts tables) *verdict {
	v := &verdict{Convergence: model.Convergence{
		Chains: len(ts), Draws: len(ts[0].Rows), MinBulkESS: math.MaxFloat64, MinTailESS: math.MaxFloat64,
	}}
	for _, t := range ts {
		v.Divergences += t.Divergences()
	}
	return v
}

// watch holds one more quantity to the limits.
func (v *verdict) watch(name string, m diagnostics.Mixing) {
	if math.IsNaN(m.Rhat + m.ESS + m.TailESS) {
		v.stuck = name
		v.MinBulkESS, v.MinTailESS = 0, 0
		return
	}
	if m.Rhat > v.MaxRhat {
		v.MaxRhat, v.worstRhat = m.Rhat, name
	}
	if m.ESS < v.MinBulkESS {
		v.MinBulkESS, v.worstESS = m.ESS, name
	}
	v.MinTailESS = min(v.MinTailESS, m.TailESS)
}

func (v *verdict) tooDivergent(limits model.Limits) bool {
	return v.Divergences > 0 && float64(v.Divergences) >= limits.MaxDivergent*float64(v.Chains*v.Draws)
}

func (v *verdict) judge(limits model.Limits) {
	var missed []string
	if v.stuck != "" {
		missed = append(missed, v.stuck+" barely moves")
	} else if v.MinBulkESS < limits.MinESS {
		missed = append(missed,
			fmt.Sprintf("%s has a bulk ESS of %.0f, under %g", v.worstESS, math.Floor(v.MinBulkESS), limits.MinESS))
	}
	if v.MaxRhat > limits.MaxRhat {
		missed = append(missed, fmt.Sprintf("%s has an R-hat of %.3f, over %g", v.worstRhat, v.MaxRhat, limits.MaxRhat))
	}
	if v.tooDivergent(limits) {
		missed = append(missed, fmt.Sprintf("%d of %d transitions diverged", v.Divergences, v.Chains*v.Draws))
	}
	if v.GridError > maxGridError {
		missed = append(missed, fmt.Sprintf("the grid is off by %.2f in log density", v.GridError))
	}
	v.Converged, v.Shortfall = len(missed) == 0, strings.Join(missed, "; ")
	if !v.Converged {
		v.Advice = v.advice()
	}
}

// moreDraws returns how many more draws each chain should take, or 0 if the
// chains are too unhealthy for that to help within the retries that are left.
func (v *verdict) moreDraws(limits model.Limits, retries int) int {
	const spare, mostGrowth = 1.3, 4
	if v.stuck != "" || v.MaxRhat > hopelessRhat || v.tooDivergent(limits) || v.GridError > maxGridError {
		return 0
	}
	// ESS grows in step with the draws, and R-hat − 1 shrinks in step.
	growth := spare * max(limits.MinESS/v.MinBulkESS, (v.MaxRhat-1)/(limits.MaxRhat-1))
	if growth > 2*math.Pow(mostGrowth, float64(retries)) {
		return 0
	}
	return int(math.Ceil(float64(v.Draws) * (min(growth, mostGrowth) - 1)))
}

func (v *verdict) advice() string {
	if v.MaxRhat > hopelessRhat || v.stuck != "" || v.Divergences > 0 || v.GridError > maxGridError {
		return "The data may say too little about some accounts: raise sample.users or sample.min_followers, " +
			"or take smaller steps with stage1.sampler.delta: 0.95."
	}
	return fmt.Sprintf("Raise stage1.draws to %d or more, or drop thinly followed accounts with sample.min_followers.",
		2*v.Draws)
}
