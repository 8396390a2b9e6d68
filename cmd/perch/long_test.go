//go:build long

package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
)

func TestLongFranceHasItsPartiesInOrder(t *testing.T) {
	data, out := testkit.Shared(t, "data/france-2019"), t.TempDir()
	perch(t, 0, "run", "--follows", data+"/follows.csv.gz", "--accounts", data+"/accounts.csv", "--out", out,
		"--set", "anchors.left=PS", "--set", "anchors.right=LR")
	phis := map[string][]float64{}
	for _, account := range byKey(t, out, "accounts.csv") {
		phis[account.Party] = append(phis[account.Party], account.Phi)
	}
	var medians []float64
	for _, party := range strings.Fields("LFI FDG EELV PS LRM MODEM UDI LR FN") {
		medians = append(medians, median(phis[party]))
	}
	t.Logf("party medians %.2f", medians)
	if !slices.IsSorted(medians) {
		t.Error("they are out of order")
	}
}

// againstRollCalls returns the correlation of an estimate with dw_nominate1, for
// one party or, given "", for all.
func againstRollCalls(pairs [][2]row, estimate func(row) float64, party string) float64 {
	var estimates, rollCalls []float64
	for _, pair := range pairs {
		if score, err := strconv.ParseFloat(pair[1].Nominate, 64); err == nil &&
			(party == "" || pair[1].Party == party) {
			estimates, rollCalls = append(estimates, estimate(pair[0])), append(rollCalls, score)
		}
	}
	return stat.Correlation(estimates, rollCalls, nil)
}

// The range of gamma is that of a reference posterior for all the accounts, and so needs them all.
func TestLongTheDenseCongressConverges(t *testing.T) {
	data, whole, capped := testkit.Shared(t, "data/congress-2019"), t.TempDir(), t.TempDir()
	table := data + "/accounts.csv"
	run := []string{"run", "--follows", data + "/follows.csv", "--accounts", table}
	perch(t, 0, append(run, "--out", whole, "--set", "sample.accounts=4000")...)
	perch(t, 0, append(run, "--out", capped)...)
	var gammas []float64
	for _, draw := range testkit.ReadCSV[row](t, whole, "fit/draws.csv") {
		gammas = append(gammas, draw.Gamma)
	}
	within(t, "median of gamma", median(gammas), 0.85, 1.3)
	for _, estimates := range []string{whole + "/accounts.csv", capped + "/accounts.csv"} {
		pairs := append(joined(t, estimates, table), joinedIf(t, "placed", estimates, table)...)
		for party, least := range map[string]float64{"": 0.93, "D": 0.45, "R": 0.2} {
			atLeast(t, "r "+party, againstRollCalls(pairs, phiOf, party), least)
		}
	}
}

func TestLongCountsOfSharedNewsRecoverRollCalls(t *testing.T) {
	data, out := testkit.Shared(t, "data/news-shares"), t.TempDir()
	t.Log(perch(t, 0, "run", "--follows", data+"/counts.csv", "--out", out, "--set", "stage1.model=counts",
		"--set", "anchors.left=nytimes.com", "--set", "anchors.right=foxnews.com"))
	for party, least := range map[string]float64{"": 0.94, "D": 0.5, "R": 0.5} {
		pairs := joined(t, out+"/users.csv", data+"/users.csv")
		atLeast(t, "r "+party, againstRollCalls(pairs, func(r row) float64 { return r.Theta }, party), least)
	}
}

// The plain program has no frame, no pins and no gain in its force. The scale is stage one's own.
func TestLongCountsHasThePosteriorOfThePlainProgram(t *testing.T) {
	_, input := simulated(t, "--users", "120", "--accounts", "30", "--mean-follows", "12", "--dispersion", "1.5")
	input = append(input, "--set", "scale.users=sample", "--set", "stage1.draws=1500")
	expectOnePosterior(t, input, "counts", testkit.Root("cmd/perch/testdata/plain-counts.stan"))
}

func TestLongEveryBuiltinModelCoversTheTruePhi(t *testing.T) {
	for name, population := range map[string][]string{
		"marginal": {"--users", "3000"}, "party": {"--users", "3000"},
		"joint": {"--users", "500"}, "counts": {"--users", "400", "--dispersion", "1.5"},
	} {
		const seeds = 3
		coverage := 0.0
		for seed := range seeds {
			truth, input := simulated(t,
				append(population, "--accounts", "40", "--mean-follows", "12", "--seed", fmt.Sprint(seed+1))...)
			out := t.TempDir()
			perch(t, 0, append([]string{"run", "--out", out, "--set", "stage1.model=" + name}, input...)...)
			_, _, covered := alignment(t, out, truth)
			coverage += covered / seeds
		}
		atLeast(t, name+": coverage", coverage, 0.9)
	}
}

// edited exports a built-in model, and replaces text in one of its files.
func edited(t *testing.T, name, file string, oldAndNew ...string) (program string) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "mes modèles, v2")
	perch(t, 0, "models", "export", name, dir)
	text := testkit.ReadFile(t, dir, file)
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("%s lacks %s", file, pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	testkit.WriteFile(t, dir, file, text)
	return filepath.Join(dir, name+".stan")
}

func TestLongTheManualsVariantRunsThroughBothStages(t *testing.T) {
	_, input := simulated(t, "--users", "3000", "--accounts", "30")
	dir, out := t.TempDir(), t.TempDir()
	perch(t, 0, "models", "export", "marginal", dir)
	text := testkit.ReadFile(t, dir, "marginal.stan")
	diff := regexp.MustCompile(`(?m)((?:^-  .*\n)+)((?:^\+  .*\n)*)`)
	for _, change := range diff.FindAllStringSubmatch(testkit.ReadFile(t, testkit.Root("docs/variants.md")), -1) {
		unmark := func(lines string) string { return regexp.MustCompile(`(?m)^[-+]`).ReplaceAllString(lines, "") }
		text = strings.Replace(text, unmark(change[1]), unmark(change[2]), 1)
	}
	if !strings.Contains(text, "gamma ~ normal(0.8, 0.2)") || strings.Contains(text, "sigma_phi") {
		t.Fatalf("the manual's edits do not apply:\n%s", text)
	}
	summary := perch(t, 0, append([]string{
		"run", "--out", out, "--set", "stage1.model=" + testkit.WriteFile(t, dir, "marginal.stan", text),
	}, input...)...)
	if !strings.Contains(summary, "3,000 users scored") {
		t.Error(summary)
	}
}

func TestLongModelsThatStageTwoCannotFollowAreRefused(t *testing.T) {
	perch(t, 0, "models", "check", testkit.Root("examples/cell-by-cell.stan"))
	absolute := edited(t, "joint", "joint.stan", "square(theta - phi[j])", "abs(theta - phi[j])")
	for want, program := range map[string]string{
		"its likelihood is not": absolute,
		"its prior on theta or beta is not": edited(t, "joint", "joint.stan", "theta ~ std_normal()",
			"theta ~ normal(0, 1.05)"),
		"or its prior on theta or beta, is ": edited(t, "marginal", "include/profile.stan",
			"+ square(theta_node)) / 2", "+ 0.9 * square(theta_node)) / 2"),
	} {
		if said := perch(t, exitBadInput, "models", "check", program); !strings.Contains(said, want) {
			t.Errorf("got %s, want %q", said, want)
		}
	}

	_, input := simulated(t, "--users", "200", "--accounts", "10")
	out := t.TempDir()
	job := append([]string{
		"--out", out, "--set", "stage1.model=" + absolute, "--set", "stage1.enforce=false", "--set", "stage1.retries=0",
	}, input...)
	perch(t, exitBadInput, append([]string{"run"}, job...)...)
	if holds(out, "stan") {
		t.Error("it sampled before refusing")
	}
	perch(t, 0, append([]string{"fit"}, job...)...)
	for _, command := range [][]string{
		{"score", "--fit", out, "--user", "account01"}, append([]string{"run"}, job...),
	} {
		if said := perch(t, exitBadInput, command...); !strings.Contains(said, "no user can be scored") {
			t.Errorf("%s said: %s", command[0], said)
		}
	}
}
