package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/runfolder"
)

func median(values []float64) float64 { return stats.Middle(values) }

func TestThePapersEstimatesAreReproduced(t *testing.T) {
	data, out := testkit.Shared(t, "data/us-2012"), t.TempDir()
	perch(t, 0, "run", "--follows", data+"/follows.csv", "--accounts", data+"/accounts.csv", "--out", out)
	pairs := joined(t, out+"/accounts.csv", data+"/published.csv")
	ours, published := column(pairs, 0, phiOf), column(pairs, 1, phiOf)
	_, slope := stat.LinearRegression(published, ours, nil, false)
	sd := func(r row) float64 { return r.PhiSD }
	ess := column(pairs, 0, func(r row) float64 { return r.ESS })
	for _, parameter := range byKey(t, out, "parameters.csv") {
		ess = append(ess, parameter.ESS)
	}
	within(t, "accounts", float64(len(pairs)), 176, 176)
	atLeast(t, "r(phi)", stat.Correlation(ours, published, nil), 0.9995)
	within(t, "slope", slope, 0.98, 1.02)
	within(t, "gamma", byKey(t, out, "parameters.csv")["gamma"].Mean, 0.91, 0.94)
	within(t, "ratio of median sds", median(column(pairs, 0, sd))/median(column(pairs, 1, sd)), 0.85, 1.15)
	atLeast(t, "least bulk ESS", slices.Min(ess), 400)
}

func TestStageTwoMatchesTheReferencePosteriors(t *testing.T) {
	reference := testkit.Shared(t, "reference")
	for _, prior := range []string{"wide", "stage-one"} {
		score := func(method string, seed int) map[string]row {
			out := t.TempDir()
			perch(t, 0, "score", "--fit", reference+"/fit", "--follows", reference+"/follows.csv", "--out", out,
				"--set", "stage2.interest_prior="+prior, "--set", "stage2.method="+method, "--set", fmt.Sprint("seed=",
					seed))
			return byKey(t, out, "users.csv")
		}
		numbers := func(r row) []float64 {
			return []float64{r.Theta, r.ThetaSD, r.ThetaLo, r.ThetaHi, r.Beta, r.BetaSD}
		}
		exact, sampled := score("quadrature", 1), []map[string]row{}
		for seed := range 12 {
			sampled = append(sampled, score("mh", seed))
		}
		for _, want := range testkit.ReadCSV[row](t, reference, "users.csv") {
			for i, name := range []string{"theta", "theta_sd", "theta_lo", "theta_hi", "beta", "beta_sd"} {
				if want.Prior != prior {
					continue
				}
				what, tolerance := fmt.Sprint(prior, " ", want.User, " ", name), 0.02*[]float64{
					want.ThetaSD, want.BetaSD,
				}[i/4]
				testkit.Near(t, "quadrature: "+what, numbers(exact[want.User])[i], numbers(want)[i], tolerance)
				// The Monte Carlo error is measured, as the scatter between seeds.
				var values []float64
				for _, users := range sampled {
					values = append(values, numbers(users[want.User])[i])
				}
				mean, sd := stat.MeanStdDev(values, nil)
				testkit.Near(t, "mh: "+what, mean, numbers(want)[i], tolerance+4*sd/math.Sqrt(float64(len(values))))
			}
		}
	}
}

func TestMarginalAndJointAgree(t *testing.T) {
	_, input := simulated(t, "--users", "300", "--accounts", "16", "--mean-follows", "6", "--interest-sd", "0.8")
	expectOnePosterior(t, input, "marginal", "joint")
}

// expectOnePosterior fits two models, and requires the same means and sds.
func expectOnePosterior(t *testing.T, input []string, first, second string) {
	t.Helper()
	dirs := [2]string{t.TempDir(), t.TempDir()}
	for i, name := range []string{first, second} {
		perch(t, 0, slices.Concat([]string{"fit", "--out", dirs[i], "--set", "stage1.model=" + name}, input)...)
	}
	// Two means of ESS ≥ 400 differ with a standard error of at most sd / √200.
	agree := func(what string, a, b, sdA, sdB float64) {
		testkit.Near(t, what, a, b, 3.5*sdA/math.Sqrt(200))
		testkit.Near(t, what+": ratio of sds", sdA/sdB, 1, 0.2)
	}
	for _, pair := range joined(t, filepath.Join(dirs[0], "accounts.csv"), filepath.Join(dirs[1], "accounts.csv")) {
		agree("phi of "+pair[0].Account, pair[0].Phi, pair[1].Phi, pair[0].PhiSD, pair[1].PhiSD)
		agree("alpha of "+pair[0].Account, pair[0].Alpha, pair[1].Alpha, pair[0].AlphaSD, pair[1].AlphaSD)
	}
	a, b := byKey(t, dirs[0], "parameters.csv")["gamma"], byKey(t, dirs[1], "parameters.csv")["gamma"]
	agree("gamma", a.Mean, b.Mean, a.SD, b.SD)
}

// The accounts are the paper's.
func TestIntervalsCoverTheTruthForLightAndHeavyUsers(t *testing.T) {
	truth, input := simulated(t, "--users", "30000", "--mean-follows", "12", "--like",
		testkit.Shared(t, "data/us-2012/published.csv"))
	out := t.TempDir()
	perch(t, 0, append([]string{
		"run", "--out", out, "--set", "anchors.left=BarackObama", "--set", "anchors.right=MittRomney",
	}, input...)...)
	record, err := runfolder.ReadRecord(out)
	testkit.Must(t, err)
	atLeast(t, "users in stage one", float64(record.StageOne.Sample.Users), 5000)

	offset, unit, _ := alignment(t, out, truth)
	pairs := joined(t, out+"/users.csv", truth+"/true-users.csv")
	for _, follows := range followBands {
		a := accuracyOf(pairs, follows, offset, unit)
		atLeast(t, fmt.Sprint(follows, " users"), a.users, 1500)
		within(t, fmt.Sprint(follows, " coverage"), a.coverage, 0.93, 0.98)
		within(t, fmt.Sprint(follows, " RMSE over the prior's"), a.errorRatio, 0, 0.75)
	}
}

// followBands are ranges of the number of follows.
var followBands = [][2]int{{1, 1}, {2, 3}, {4, 10}, {11, math.MaxInt}}

// accuracy says how well some users' scores match the truth.
type accuracy struct{ users, coverage, errorRatio float64 }

// accuracyOf takes the users within a band of follows, and the true θ to the run's
// scale by a line.
func accuracyOf(pairs [][2]row, follows [2]int, offset, unit float64) accuracy {
	var users, covered, squares, priorSquares float64
	for _, pair := range pairs {
		got, theta := pair[0], offset+unit*pair[1].Theta
		if got.Follows < follows[0] || got.Follows > follows[1] {
			continue
		}
		users++
		squares += (got.Theta - theta) * (got.Theta - theta)
		priorSquares += theta * theta
		if theta >= got.ThetaLo && theta <= got.ThetaHi {
			covered++
		}
	}
	return accuracy{users, covered / users, math.Sqrt(squares / priorSquares)}
}

// checkTheScale runs a simulated population, and compares it with the truth as it stands.
func checkTheScale(t *testing.T, population []string, settings ...string) {
	t.Helper()
	truth, input := simulated(t, population...)
	out := t.TempDir()
	perch(t, 0, slices.Concat([]string{"run", "--out", out}, input, settings)...)
	trueGamma := testkit.ReadCSV[row](t, truth, "true-parameters.csv")[0].Gamma
	within(t, "gamma over the truth", byKey(t, out, "parameters.csv")["gamma"].Mean/trueGamma, 0.9, 1.1)
	_, slope, covered := alignment(t, out, truth)
	within(t, "slope of phi", slope, 0.93, 1.07)
	atLeast(t, "coverage of phi", covered, 0.9)
	pairs := joined(t, out+"/users.csv", truth+"/true-users.csv")
	within(t, "coverage of theta", accuracyOf(pairs, [2]int{1, math.MaxInt}, 0, 1).coverage, 0.935, 0.965)
}

func TestTheDemoRecoversItsTruth(t *testing.T) { checkTheScale(t, nil) }
