// Package stats holds the estimators that the analyses share. Every interval is a
// central 95% one, and what cannot be estimated is NaN.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/model"
)

// Z is the 97.5% quantile of the standard normal: an interval's half width, in sds.
const Z = 1.959963984540054

// Estimate is a value with its interval.
type Estimate struct{ Value, Lo, Hi float64 }

func withoutInterval(value float64) Estimate { return Estimate{value, math.NaN(), math.NaN()} }

// ExcludesZero reports whether the whole interval has one sign.
func (e Estimate) ExcludesZero() bool { return e.Lo > 0 || e.Hi < 0 }

// Normal returns a value with the interval that its standard error gives.
func Normal(value, se float64) Estimate { return Estimate{value, value - Z*se, value + Z*se} }

// LogNormal is Normal for a positive value, on the log scale.
func LogNormal(value, se float64) Estimate {
	factor := math.Exp(Z * se / value)
	return Estimate{value, value / factor, value * factor}
}

// OfDraws returns the mean and interval of posterior draws, which it sorts.
func OfDraws(draws []float64) Estimate {
	s := diagnostics.Describe(draws)
	return Estimate{s.Mean, s.Lo, s.Hi}
}

// Correlation returns Pearson's r, with Fisher's interval tanh(atanh r ± z/√(n − 3)).
func Correlation(x, y []float64) Estimate {
	if len(x) < 3 || floats.Min(x) == floats.Max(x) || floats.Min(y) == floats.Max(y) {
		return withoutInterval(math.NaN())
	}
	r := max(-1, min(1, stat.Correlation(x, y, nil)))
	if len(x) == 3 {
		return withoutInterval(r)
	}
	halfWidth := Z / math.Sqrt(float64(len(x)-3))
	return Estimate{r, math.Tanh(math.Atanh(r) - halfWidth), math.Tanh(math.Atanh(r) + halfWidth)}
}

// Share returns hits / n, with Wilson's interval.
func Share(hits, n int) Estimate { return wilson(float64(hits), float64(n)) }

// ShareWithSE returns a share of n with Wilson's interval, for the number of trials that would give
// it that standard error, if those are fewer.
func ShareWithSE(share, se float64, n int) Estimate {
	share = min(max(share, 0), 1)
	trials := float64(n)
	if binomial := share * (1 - share); binomial > 0 && se*se > binomial/trials {
		trials = binomial / (se * se)
	}
	return wilson(share*trials, trials)
}

func wilson(k, size float64) Estimate {
	centre := k + Z*Z/2
	halfWidth := Z * math.Sqrt(k*(size-k)/size+Z*Z/4)
	return Estimate{k / size, max(0, (centre-halfWidth)/(size+Z*Z)), min(1, (centre+halfWidth)/(size+Z*Z))}
}

// AUC returns the chance that a value from high exceeds one from low, a tie
// counting half, and sorts both. The interval is DeLong's, on the logit scale.
func AUC(low, high []float64) Estimate {
	if len(low) == 0 || len(high) == 0 {
		return withoutInterval(math.NaN())
	}
	slices.Sort(low)
	slices.Sort(high)
	auc, highVariance := stat.MeanVariance(placements(high, low), nil)
	lowVariance := stat.Variance(placements(low, high), nil)
	sd := math.Sqrt(highVariance/float64(len(high)) + lowVariance/float64(len(low)))
	if !(sd > 0) {
		return withoutInterval(auc)
	}
	logit := math.Log(auc / (1 - auc))
	halfWidth := Z * sd / (auc * (1 - auc)) // by the delta method
	return Estimate{auc, model.Logistic(logit - halfWidth), model.Logistic(logit + halfWidth)}
}

// placements returns the share of others that lies below each value, a tie
// counting half. Both are sorted.
func placements(values, others []float64) []float64 {
	shares := make([]float64, len(values))
	below, upTo := 0, 0
	for i, v := range values {
		for below < len(others) && others[below] < v {
			below++
		}
		for upTo < len(others) && others[upTo] <= v {
			upTo++
		}
		shares[i] = float64(below+upTo) / float64(2*len(others))
	}
	return shares
}

// Median sorts values and returns their median. The interval runs between the
// order statistics that a binomial count picks, and needs six values.
func Median(values []float64) Estimate {
	n := len(values)
	if n == 0 {
		return withoutInterval(math.NaN())
	}
	slices.Sort(values)
	median := diagnostics.Quantile(values, 0.5)
	// The number of values below the true median is binomial. Start from the normal
	// approximation, and step down to the largest k with P(below ≤ k) ≤ 2.5%.
	below := distuv.Binomial{N: float64(n), P: 0.5}
	k := min(n/2, int(float64(n)/2-Z*math.Sqrt(float64(n))/2)+1)
	for k >= 0 && below.CDF(float64(k)) > diagnostics.LowerTail {
		k--
	}
	if k < 0 {
		return withoutInterval(median)
	}
	return Estimate{median, values[k], values[n-1-k]}
}

// Middle returns the median of values, and leaves them in their order.
func Middle(values []float64) float64 {
	return diagnostics.Quantile(slices.Sorted(slices.Values(values)), 0.5)
}
