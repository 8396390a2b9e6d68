//go:build long

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/perch/perch/analyze/compare"
	"github.com/perch/perch/internal/testkit"
)

// fitWith fits the input under some settings, and returns the folder.
func fitWith(t *testing.T, input []string, settings ...string) string {
	t.Helper()
	out := t.TempDir()
	args := slices.Concat([]string{"fit", "--out", out}, input)
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	perch(t, 0, args...)
	return out
}

// expectVerdicts ranks the folders on the input's follows.
func expectVerdicts(t *testing.T, input, dirs []string, want ...compare.Verdict) {
	t.Helper()
	stdout, _ := analysisExit(t, 0, slices.Concat([]string{"compare", "--json"}, dirs, input)...)
	var runs []compare.Prediction
	testkit.Must(t, json.Unmarshal([]byte(stdout), &runs))
	for i, run := range runs {
		t.Logf("fit %d: elpd_diff %.1f, se_diff %.1f, se_users %.1f, on %d users and %d accounts: %s",
			i+1, run.Diff, run.SEDiff, run.SEUsers, run.Users, run.Accounts, run.Verdict)
		if run.Verdict != want[i] {
			t.Errorf("fit %d is %s, want %s", i+1, run.Verdict, want[i])
		}
	}
}

func TestLongComparePrefersPartyWhereThinAccountsClusterByParty(t *testing.T) {
	rng, rows := rand.New(rand.NewPCG(1, 1)), "account,party,phi,alpha,status\n"
	for j := range 120 {
		alpha := -1.0
		if j < 20 {
			alpha = 1.5
		}
		rows += fmt.Sprintf("account%03d,%c,%.3f,%g,ok\n", j, "DR"[j%2], float64(j%2*2-1)+0.15*rng.NormFloat64(), alpha)
	}
	like := analysisFile(t, "accounts.csv", rows)
	_, input := simulated(t, "--like", like, "--users", "10000", "--mean-follows", "6")
	const holdout, thin = "sample.holdout=0.9", "sample.min_followers=5"
	dirs := []string{fitWith(t, input, holdout, thin), fitWith(t, input, holdout, thin, "stage1.model=party")}
	expectVerdicts(t, input, dirs, compare.Worse, compare.Preferred)
}

func TestLongComparePrefersMoreUsers(t *testing.T) {
	_, input := simulated(t, "--users", "30000", "--accounts", "100")
	for _, holdout := range []string{"sample.holdout=0.2", "sample.holdout=0"} {
		few, many := fitWith(t, input, holdout, "sample.users=300"), fitWith(t, input, holdout, "sample.users=5000")
		expectVerdicts(t, input, []string{few, many}, compare.Worse, compare.Preferred)
	}
}

// The test is far larger than the sample, so by its own noise alone it could tell any two fits apart.
func TestLongCompareMakesNoChoiceBetweenSeeds(t *testing.T) {
	for name, users := range map[string]string{"each seed its own sample": "300000", "one sample": "10000"} {
		t.Run(name, func(t *testing.T) {
			dir, input := simulated(t, "--users", users, "--accounts", "40")
			var dirs []string
			for seed := range 5 {
				fit := fitWith(t, input, "sample.holdout=0.9", "sample.users=1000", fmt.Sprint("seed=", seed))
				dirs = append(dirs, fit)
			}
			if name == "one sample" {
				_, input = simulated(t, "--users", "300000", "--like", filepath.Join(dir, "true-accounts.csv"))
			}
			expectVerdicts(t, input, dirs, slices.Repeat([]compare.Verdict{compare.Tied}, len(dirs))...)
		})
	}
}
