package compare

import (
	"context"
	"math"

	"github.com/sourcegraph/conc/iter"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// predictiveDraws is how many of a fit's draws a prediction averages over.
const predictiveDraws = 100

// density is how well one fit predicts a test set.
type density struct {
	// pointwise holds each user's log p(follows | their number), averaged over the draws.
	pointwise []float64
	draws     int
	// drift is the variance of the total that a change of one posterior sd in the
	// parameters causes, by moving many users' terms together.
	drift float64
}

// influence gathers the ratios w_id = p(user i | draw d) / p(user i). Giving draw d a little
// more weight changes the total in proportion to Σ_i w_id.
type influence struct {
	// sums holds Σ_i w_id for each draw, and ownVariance is Σ_i Var_d(w_id).
	sums        []float64
	ownVariance float64
}

// predict takes the prior on interest that users are scored with by default. Given the number
// of follows it matters little. The result does not depend on the workers.
func predict(ctx context.Context, fit *model.Fit, follows *model.Follows, workers int) (density, error) {
	const blockSize = 512
	draws := model.WideInterest.Apply(model.Thin(fit.Draws, predictiveDraws), fit.Scale)
	newPredictive := fit.Family.Predict(draws)
	result := density{pointwise: make([]float64, follows.Len()), draws: len(draws)}
	blocks := make([]influence, (follows.Len()+blockSize-1)/blockSize)
	iter.Iterator[influence]{MaxGoroutines: workers}.ForEachIdx(blocks, func(b int, block *influence) {
		if ctx.Err() != nil {
			return
		}
		block.sums = make([]float64, len(draws))
		predictive, ratios := newPredictive(), make([]float64, len(draws))
		var logMean float64
		first := b * blockSize
		for user := first; user < min(first+blockSize, follows.Len()) && ctx.Err() == nil; user++ {
			if row := follows.Row(user); user == first || row.Compare(follows.Row(user-1)) != 0 {
				predictive.LogGivenDegree(ratios, row)
				logMean = toRatios(ratios)
			}
			result.pointwise[user] = logMean
			floats.Add(block.sums, ratios)
			block.ownVariance += stat.PopVariance(ratios, nil)
		}
	})
	if ctx.Err() != nil {
		return result, context.Cause(ctx)
	}
	total := influence{sums: make([]float64, len(draws))}
	for _, block := range blocks {
		floats.Add(total.sums, block.sums)
		total.ownVariance += block.ownVariance
	}
	// What moves each user's term apart from the others' is in the pointwise terms already.
	result.drift = max(stat.PopVariance(total.sums, nil)-total.ownVariance, 0)
	return result, nil
}

// toRatios turns the logs of some numbers into their ratios to their mean, whose log it returns.
func toRatios(logs []float64) (logMean float64) {
	logMean = floats.LogSumExp(logs) - math.Log(float64(len(logs)))
	for d, log := range logs {
		logs[d] = math.Exp(log - logMean)
	}
	return logMean
}
