package latent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/internal/testkit/panel"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

var (
	usual = panel.Population{
		Population: simulate.Population{Accounts: 30, MeanFollows: 3, InterestSD: 1.2, Seed: 1}, Gap: 0.5, Slope: 0.3,
	}
	// In awkward, three users in four follow one account.
	awkward = panel.Population{Population: simulate.Population{
		Accounts: 30, MeanFollows: 0.3, InterestSD: 0.9, InterestShape: simulate.PowerLawInterest, Polarisation: 0.9,
		Seed: 1,
	}, Gap: 0.5, Slope: 0.3, Keenness: 1}
	counted = panel.Population{Population: simulate.Population{
		Accounts: 40, MeanFollows: 4, InterestSD: 1, Dispersion: 1.5, Seed: 1,
	}, Gap: 0.5, Slope: 0.3, Keenness: 1}
)

func atZero(*model.Draw, float64) float64 { return 0 }

// designOf returns the design with an intercept and the given columns.
func designOf(columns ...[]float64) Design {
	var (
		d     Design
		cells []float64
	)
	rows := map[string]int{}
	for user := range columns[0] {
		x := []float64{1}
		for _, column := range columns {
			x = append(x, column[user])
		}
		key := fmt.Sprint(x)
		if _, known := rows[key]; !known {
			rows[key] = len(rows)
			cells = append(cells, x...)
			d.Users = append(d.Users, nil)
		}
		d.Users[rows[key]] = append(d.Users[rows[key]], int32(user))
	}
	d.X = mat.NewDense(len(rows), 1+len(columns), cells)
	return d
}

// membersOf returns the users of a group, and their true positions.
func membersOf(p panel.Panel, inB float64) (users []int32, theta []float64) {
	for user, group := range p.InB {
		if group == inB {
			users = append(users, int32(user))
			theta = append(theta, p.Theta[user])
		}
	}
	return users, theta
}

func describe(t *testing.T, l *Likelihoods, p panel.Panel, inB float64, cut Cut) Group {
	t.Helper()
	users, _ := membersOf(p, inB)
	g, err := l.Describe(t.Context(), users, cut)
	testkit.Must(t, err)
	return g
}

func regress(t *testing.T, l *Likelihoods, columns ...[]float64) *Regression {
	t.Helper()
	r, err := l.Regress(t.Context(), designOf(columns...))
	testkit.Must(t, err)
	return r
}

// expect checks that an estimate is near the truth, and precise enough for that to mean something.
func expect(t *testing.T, what string, got Estimate, want, largestSE float64) {
	t.Helper()
	testkit.Near(t, what, got.Value, want, 3*got.SE())
	if got.SE() > largestSE {
		t.Errorf("%s has a standard error of %g", what, got.SE())
	}
}

func TestGroupsAreDescribedWherePeopleAreNotNormal(t *testing.T) {
	testkit.SkipIfShort(t)
	inPlane := usual
	inPlane.InPlane = true
	for name, p := range map[string]panel.Panel{
		"follows": awkward.Draw(60_000, 1), "counts": counted.Draw(5000, 1), "plane": inPlane.Draw(10_000, 1),
	} {
		l := NewLikelihoods(p.Fit(p.Truth), p.Follows)
		largestSE := 4 / math.Sqrt(float64(p.Follows.Len()))
		for _, inB := range []float64{0, 1} {
			g := describe(t, l, p, inB, func(*model.Draw, float64) float64 { return 0.3 })
			what := fmt.Sprint(name, ", group ", inB)
			_, theta := membersOf(p, inB)
			right := floats.Count(func(x float64) bool { return x > 0.3 }, theta)
			expect(t, what+": mean", g.Mean, stat.Mean(theta, nil), largestSE)
			expect(t, what+": sd", g.SD, stat.StdDev(theta, nil), 2*largestSE)
			expect(t, what+": share", g.Right, float64(right)/float64(len(theta)), largestSE)
		}
	}
}

func TestInterestAloneMakesNoGap(t *testing.T) {
	testkit.SkipIfShort(t)
	population := panel.Population{Population: usual.Population, Keenness: 3, Persistent: true}
	p := population.Draw(40_000, 1)
	l := NewLikelihoods(p.Fit(p.Truth), p.Follows)
	expect(t, "gap", describe(t, l, p, 1, atZero).Mean.Minus(describe(t, l, p, 0, atZero).Mean), 0, 0.02)
}

func TestCoefficientsAreThoseOfTheTruePositions(t *testing.T) {
	testkit.SkipIfShort(t)
	p := usual.Draw(6000, 1)
	r, want := regress(t, NewLikelihoods(p.Fit(p.Truth), p.Follows), p.InB, p.Age), p.Regress(p.Theta)
	for j, largestSE := range []float64{0.08, 0.04, 0.002} {
		expect(t, fmt.Sprint("coefficient ", j), r.Coefficients[j], want[j], largestSE)
	}
	residuals := slices.Clone(p.Theta)
	floats.AddScaled(residuals, -want[1], p.InB)
	floats.AddScaled(residuals, -want[2], p.Age)
	testkit.Near(t, "residual sd", r.ResidualSD, stat.StdDev(residuals, nil), 0.05)
	testkit.Near(t, "R²", r.RSquared, 1-stat.Variance(residuals, nil), 0.025)
}

func TestTheDerivativesMatchDifferences(t *testing.T) {
	const h = 1e-4
	p := usual.Draw(60, 1)
	r := regress(t, NewLikelihoods(p.Fit(p.Truth), p.Follows), p.Age)
	at := slices.Clone(r.coefficients)
	floats.AddConst(0.1, at) // away from the mode, where some terms vanish
	expand := func(i int, by float64) expansion {
		moved := slices.Clone(at)
		moved[i] += by
		e, err := r.expand(t.Context(), moved, r.coefficientPrecision())
		testkit.Must(t, err)
		return e
	}
	here := expand(0, 0)
	for i := range at {
		up, down := expand(i, h), expand(i, -h)
		testkit.Near(t, fmt.Sprint("gradient ", i), here.gradient.AtVec(i), (up.value-down.value)/(2*h), 1e-4)
		for j := range at {
			want := (down.gradient.AtVec(j) - up.gradient.AtVec(j)) / (2 * h)
			testkit.Near(t, fmt.Sprint("information ", i, j), here.information.At(i, j), want, 1e-3)
		}
	}
}

func TestTheFitsUncertaintyIsThatOfFittingUnderEachDraw(t *testing.T) {
	testkit.SkipIfShort(t)
	account := func(d *model.Draw, _ float64) float64 { return d.Phi[1] }
	for name, p := range map[string]panel.Panel{"follows": usual.Draw(2000, 1), "counts": counted.Draw(3000, 1)} {
		draws := testkit.Jitter(p.Truth, 5, 0.04)
		all := describe(t, NewLikelihoods(p.Fit(draws...), p.Follows), p, 1, account)
		var each []Group
		for _, draw := range draws {
			each = append(each, describe(t, NewLikelihoods(p.Fit(draw), p.Follows), p, 1, account))
		}
		for what, of := range map[string]func(Group) Estimate{
			"mean":  func(g Group) Estimate { return g.Mean },
			"sd":    func(g Group) Estimate { return g.SD },
			"share": func(g Group) Estimate { return g.Right },
		} {
			var refitted []float64
			for _, g := range each {
				refitted = append(refitted, of(g).Value)
			}
			// Only the shifts' spread enters a standard error.
			spread := stat.StdDev(refitted, nil)
			floats.Sub(refitted, of(all).shifts)
			testkit.Near(t, name+": scatter about the shifts of the "+what, stat.StdDev(refitted, nil), 0, spread/3)
		}
	}
}

func TestDoubtAboutZeroWidensMeansAndNotGaps(t *testing.T) {
	const shift = 0.1
	p := usual.Draw(2000, 1)
	draws := testkit.Jitter(p.Truth, 2, 0)
	floats.AddConst(shift, draws[0].Phi)
	floats.AddConst(-shift, draws[1].Phi)
	known, unsure := NewLikelihoods(p.Fit(p.Truth), p.Follows), NewLikelihoods(p.Fit(draws...), p.Follows)
	ses := func(l *Likelihoods) (mean, gap float64) {
		a, b := describe(t, l, p, 0, atZero), describe(t, l, p, 1, atZero)
		return a.Mean.SE(), b.Mean.Minus(a.Mean).SE()
	}
	mean, gap := ses(known)
	unsureMean, unsureGap := ses(unsure)
	testkit.Near(t, "se of a mean", unsureMean, math.Hypot(mean, shift*math.Sqrt2), 0.005)
	testkit.Near(t, "se of the gap", unsureGap, gap, 0.001)
}

func TestStandardisedEstimatesAreFreeOfTheFitsUnit(t *testing.T) {
	p := usual.Draw(3000, 1)
	everybody := make([]int32, p.Follows.Len())
	for user := range everybody {
		everybody[user] = int32(user)
	}
	estimates := func(stretches ...float64) []Estimate {
		draws := testkit.Jitter(p.Truth, len(stretches), 0)
		for d, stretch := range stretches {
			floats.Scale(stretch, draws[d].Phi)
			draws[d].Gamma /= stretch * stretch
		}
		l := NewLikelihoods(p.Fit(draws...), p.Follows)
		testkit.Must(t, l.Standardise(t.Context(), everybody))
		g := describe(t, l, p, 1, func(_ *model.Draw, unit float64) float64 { return 0.7 * unit })
		return []Estimate{g.Mean, g.SD, g.Right, regress(t, l, p.InB).Coefficients[1]}
	}
	want := estimates(1)
	expect(t, "gap", want[3], p.Gap(), 0.06)
	for i, got := range estimates(1.05, 1.15, 1.25) {
		testkit.Near(t, fmt.Sprint("estimate ", i), got.Value, want[i].Value, want[i].SE()/4)
		testkit.Near(t, fmt.Sprint("se ", i), got.SE(), want[i].SE(), want[i].SE()/10)
	}
}

func TestCodingChangesNothing(t *testing.T) {
	testkit.SkipIfShort(t)
	p := usual.Draw(80, 1)
	l := NewLikelihoods(p.Fit(testkit.Jitter(p.Truth, 3, 0.05)...), p.Follows)
	want := regress(t, l, p.InB, p.Age).Coefficients
	rapid.Check(t, func(rt *rapid.T) {
		unit := math.Pow(10, rapid.Float64Range(-6, 6).Draw(rt, "log unit"))
		origin := unit * rapid.Float64Range(-1e6, 1e6).Draw(rt, "origin")
		inA, age := make([]float64, len(p.Age)), make([]float64, len(p.Age))
		for i := range age {
			inA[i], age[i] = 1-p.InB[i], origin+unit*p.Age[i]
		}
		got := regress(t, l, age, inA).Coefficients
		gaps := []float64{
			(got[2].Value + want[1].Value) / want[1].SE(), got[2].SE()/want[1].SE() - 1,
			(unit*got[1].Value - want[2].Value) / want[2].SE(), unit*got[1].SE()/want[2].SE() - 1,
		}
		if !(floats.Norm(gaps, 2) < 1e-4) {
			rt.Fatalf("the estimates moved by %g standard errors", gaps)
		}
	})
}

func TestRegressionOnAFactorIsAComparisonOfGroups(t *testing.T) {
	p := usual.Draw(400, 1)
	l := NewLikelihoods(p.Fit(testkit.Jitter(p.Truth, 3, 0.05)...), p.Follows)
	got := regress(t, l, p.InB).Coefficients[1]
	want := describe(t, l, p, 1, atZero).Mean.Minus(describe(t, l, p, 0, atZero).Mean)
	testkit.Near(t, "gap", got.Value, want.Value, 1e-3)
	testkit.Near(t, "se", got.SE(), want.SE(), 1e-3)
}

func TestAnySmallGroupHasAnEstimate(t *testing.T) {
	p := awkward.Draw(300, 1)
	everything := make([]uint32, len(p.Truth.Phi))
	for j := range everything {
		everything[j] = uint32(j)
	}
	follows := testkit.Rewrite(p.Follows, func(user int, own []uint32) []uint32 {
		return [][]uint32{everything, everything[1:], own}[min(user, 2)]
	})
	l := NewLikelihoods(p.Fit(testkit.Jitter(p.Truth, 3, 0.05)...), follows)
	rapid.Check(t, func(rt *rapid.T) {
		users := rapid.SliceOfN(rapid.Int32Range(0, 299), 5, 20).Draw(rt, "users")
		g, err := l.Describe(t.Context(), users, atZero)
		if err != nil || !(math.Abs(g.Mean.Value) < 4 && g.Mean.SE() > 0 && g.SD.Value > 0 && g.SD.SE() < 3) {
			rt.Fatalf("got %+v, %v", g, err)
		}
	})
}

func TestPlausibleValuesAreDrawsFromThePosterior(t *testing.T) {
	testkit.SkipIfShort(t)
	const columns, bins = 49, 10
	for name, p := range map[string]panel.Panel{"usual": usual.Draw(2000, 2), "awkward": awkward.Draw(4000, 2)} {
		r := regress(t, NewLikelihoods(p.Fit(p.Truth), p.Follows), p.InB, p.Age)
		values, ranks := mat.NewDense(p.Follows.Len(), columns, nil), make([]float64, bins)
		testkit.Must(t, r.PlausibleValues(t.Context(), columns, 1, func(user int, theta []float64) error {
			values.SetRow(user, theta)
			ranks[floats.Count(func(x float64) bool { return x < p.Theta[user] }, theta)*bins/(columns+1)]++
			return nil
		}))
		even := slices.Repeat([]float64{float64(p.Follows.Len()) / bins}, bins)
		if name == "usual" && stat.ChiSquare(ranks, even) > (distuv.ChiSquared{K: bins - 1}).Quantile(0.999) {
			t.Errorf("the truth's ranks are not uniform: %v", ranks)
		}
		// Single follows show little of how sharp two camps are, and the draws then err on the wide side.
		if held := floats.Sum(ranks[1:bins-1]) / floats.Sum(ranks); held < 0.78 || held > 0.85 {
			t.Errorf("%s: the middle 80%% of the draws hold %.3f of the truths", name, held)
		}

		// Rubin's rules give the regression's own estimate and standard error.
		var gaps []float64
		for c := range columns {
			gaps = append(gaps, p.Regress(mat.Col(nil, c, values))[1])
		}
		gap, between := stat.MeanVariance(gaps, nil)
		within, want := 4*r.ResidualSD*r.ResidualSD/float64(p.Follows.Len()), r.Coefficients[1]
		testkit.Near(t, name+": pooled gap", gap, want.Value, want.SE()/2)
		testkit.Near(t, name+": pooled se", math.Sqrt(within+between), want.SE(), want.SE()/5)
	}
}

func TestADesignThatCannotBeFittedIsRefused(t *testing.T) {
	p := usual.Draw(100, 1)
	l := NewLikelihoods(p.Fit(p.Truth), p.Follows)
	outlying := slices.Clone(p.Age)
	outlying[7] = 400
	birthYear := floats.ScaleTo(make([]float64, 100), -1, p.Age)
	floats.AddConst(2020, birthYear)
	for want, d := range map[error]Design{
		CollinearError{3}: designOf(p.Age, p.InB, birthYear),
		CollinearError{1}: designOf(slices.Repeat([]float64{7}, 100), p.Age),
		LeverageError{2}:  designOf(p.InB, outlying),
	} {
		if _, err := l.Regress(t.Context(), d); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Regress(ctx, designOf(p.Age)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after a cancellation", err)
	}
}
