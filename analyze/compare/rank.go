package compare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
)

// Prediction says how well a fit predicts follows that no fit saw. The first three have the
// names that the R package loo gives them.
type Prediction struct {
	// ELPD is the sum, over the test's users, of log p(follows | their number).
	ELPD float64 `json:"elpd"`
	// Diff is ELPD less the highest, and SEDiff its standard error.
	Diff   float64 `json:"elpd_diff"`
	SEDiff float64 `json:"se_diff"`
	// SEUsers is the part of SEDiff that is due to which users were tested.
	SEUsers float64 `json:"se_users"`
	Verdict Verdict `json:"verdict"`

	// Users and Accounts are the size of the test, which is the same for every fit.
	Users    int `json:"test_users"`
	Accounts int `json:"test_accounts"`
	// Scaled says that the users were in no stage one, but shaped a scale step.
	Scaled bool `json:"test_users_shaped_scale"`
}

// Verdict is what a comparison makes of a fit.
type Verdict string

const (
	// Preferred marks a fit that is clearly better than every other.
	Preferred Verdict = "preferred"
	// Tied marks the best fit and those too close to it to choose between.
	Tied Verdict = "tied"
	// Worse marks a fit that is clearly worse than the best.
	Worse Verdict = "worse"
)

// A difference is clear if it exceeds clearErrors standard errors, and smallestDiff, under
// which two fits predict alike whatever the error. A scale step fits up to scaleNumbers numbers,
// and each flatters the elpd of its own users by about 1 at most.
const clearErrors, smallestDiff, scaleNumbers = 3, 4, 10

// Rank gives each run its Prediction.
func (c *Comparison) Rank(ctx context.Context, test Test, workers int) error {
	for i := range c.folders {
		if err := c.folders[i].checkPredicts(c.folders[0]); err != nil {
			return err
		}
		if err := c.folders[i].readSeen(test.Unseen); err != nil {
			return err
		}
	}
	set, err := newTestSet(c.folders, test)
	if err != nil {
		return err
	}
	densities, totals := make([]density, len(c.folders)), make([]float64, len(c.folders))
	for i, fit := range set.fits {
		densities[i], err = predict(ctx, fit, set.follows, workers)
		if err != nil {
			return err
		}
		totals[i] = floats.Sum(densities[i].pointwise)
	}
	best, verdictOfBest := floats.MaxIdx(totals), Preferred
	for i := range c.Runs {
		p := &Prediction{
			ELPD: totals[i], Diff: totals[i] - totals[best],
			Users: set.follows.Len(), Accounts: len(set.follows.Accounts), Scaled: set.scaled,
		}
		c.Runs[i].Prediction = p
		if i == best {
			continue
		}
		p.SEUsers = math.Sqrt(varianceOfUsers(densities[i], densities[best]))
		ofFits := varianceOfFits(c.folders[i], c.folders[best], densities[i], densities[best])
		p.SEDiff = math.Sqrt(p.SEUsers*p.SEUsers + ofFits)
		p.Verdict = Worse
		if -p.Diff <= p.margin() {
			p.Verdict, verdictOfBest = Tied, Tied
		}
	}
	c.Runs[best].Verdict = verdictOfBest
	return nil
}

// margin returns the difference that would be clear.
func (p *Prediction) margin() float64 {
	margin := max(clearErrors*p.SEDiff, smallestDiff)
	if p.Scaled {
		margin += scaleNumbers
	}
	return margin
}

// checkPredicts refuses a fit whose predictions are unknown, or of other data than the first's.
func (f folder) checkPredicts(first folder) error {
	if f.fit.Mismatch != "" {
		return fault.Inputf("perch cannot predict follows with the fit in %s: %s; compare it without --follows",
			f.dir, f.fit.Mismatch)
	}
	if a, b := first.fit.Family, f.fit.Family; a.Counted() != b.Counted() {
		return fault.Inputf("%s is of the family %s and %s of %s. One predicts counts and the other does not, so "+
			"neither ranks above the other; compare them without --follows", first.dir, a.Name(), f.dir, b.Name())
	}
	return nil
}

// varianceOfUsers returns that of the difference in elpd over other samples of users to test.
func varianceOfUsers(a, b density) float64 {
	differences := floats.SubTo(make([]float64, len(a.pointwise)), a.pointwise, b.pointwise)
	return float64(len(differences)) * stat.Variance(differences, nil)
}

// varianceOfFits returns that of the difference in elpd over other seeds. It grows with the
// square of the test's size, so no test is large enough to tell two seeds apart.
//
// A seed chooses the draws, whose mean errs by a posterior sd over the root of their effective
// number. It also chooses stage one's users, and another sample would move the fit by about
// one posterior sd. That luck cancels as far as two fits have the same users.
func varianceOfFits(a, b folder, ofA, ofB density) float64 {
	monteCarlo := ofA.drift/a.effectiveDraws(ofA.draws) + ofB.drift/b.effectiveDraws(ofB.draws)
	return monteCarlo + (ofA.drift+ofB.drift)*(1-overlap(a.seen.Sample, b.seen.Sample))
}

// effectiveDraws returns what n evenly thinned draws of the fit are worth.
func (f folder) effectiveDraws(n int) float64 {
	if one := f.record.StageOne; one != nil && one.Diagnostics != nil && !one.Approximate {
		return max(min(float64(n), one.Diagnostics.MinBulkESS), 1)
	}
	return float64(n)
}

// overlap returns the squared correlation of two samples' errors, which is that of their
// losses: the product of the shares that each has of the other. It is 0 if one is not known.
func overlap(a, b []model.Fingerprint) float64 {
	sorted, both := slices.Sorted(slices.Values(a)), 0.0
	for _, user := range b {
		if _, found := slices.BinarySearch(sorted, user); found {
			both++
		}
	}
	return min(both*both/float64(max(len(a)*len(b), 1)), 1)
}
