//go:build long

package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/analyze/compare"
	"github.com/perch/perch/internal/testkit"
)

// inPlane runs real follows in two dimensions, and returns the run folder.
func inPlane(t *testing.T, data, left, right string) string {
	t.Helper()
	out := t.TempDir()
	t.Log(perch(t, 0, "run", "--follows", data+"/follows.csv.gz", "--accounts", data+"/accounts.csv", "--out", out,
		"--set", "scale.dimensions=2", "--set", "anchors.left="+left, "--set", "anchors.right="+right))
	return out
}

// expectBlocs requires every party's median to lie left of all those in the next bloc.
func expectBlocs(t *testing.T, positions map[string][]float64, blocs ...string) {
	t.Helper()
	var before []float64
	for _, bloc := range blocs {
		var medians []float64
		for party := range strings.FieldsSeq(bloc) {
			medians = append(medians, median(positions[party]))
		}
		t.Logf("%s: %.2f", bloc, medians)
		if before != nil && slices.Max(before) >= slices.Min(medians) {
			t.Errorf("%s are not all right of the bloc before", bloc)
		}
		before = medians
	}
}

func TestLongThePlaneOrdersTheBundestag(t *testing.T) {
	data, thetas := testkit.Shared(t, "data/bundestag-2019"), map[string][]float64{}
	out := inPlane(t, data, "[Linke, Gruene]", "[Union, FDP]")
	for _, pair := range joined(t, out+"/users.csv", data+"/users.csv") {
		thetas[pair[1].Party] = append(thetas[pair[1].Party], pair[0].Theta)
	}
	expectBlocs(t, thetas, "Linke Gruene", "SPD", "FDP Union AfD")
}

func TestLongThePlaneOrdersFrance(t *testing.T) {
	phis := map[string][]float64{}
	for _, account := range byKey(t, inPlane(t, testkit.Shared(t, "data/france-2019"), "PS", "LR"), "accounts.csv") {
		phis[account.Party] = append(phis[account.Party], account.Phi)
	}
	expectBlocs(t, phis, "LFI FDG EELV PS", "LRM MODEM", "UDI LR FN")
}

// Nothing is aligned with the truth. An error in the scale is shared by all of a run's accounts,
// so their intervals are pooled over several runs.
func TestLongIntervalsHoldOnBothAxes(t *testing.T) {
	held, counted := map[string]float64{}, map[string]float64{}
	count := func(what string, lo, truth, hi float64) {
		counted[what]++
		if lo <= truth && truth <= hi {
			held[what]++
		}
	}
	for seed := range 4 {
		truth, input := simulated(t, "--dimensions", "2", "--users", "12000", "--seed", fmt.Sprint(seed+1))
		out := t.TempDir()
		perch(t, 0, slices.Concat([]string{"run", "--out", out}, input,
			strings.Fields("--set scale.dimensions=2 --set sample.users=3000"))...)
		for _, pair := range joined(t, out+"/accounts.csv", truth+"/true-accounts.csv") {
			count("phi", pair[0].PhiLo, pair[1].Phi, pair[0].PhiHi)
			count("phi2", pair[0].Phi2Lo, pair[1].Phi2, pair[0].Phi2Hi)
		}
		for _, pair := range joined(t, out+"/users.csv", truth+"/true-users.csv") {
			count("theta", pair[0].ThetaLo, pair[1].Theta, pair[0].ThetaHi)
			count("theta2", pair[0].Theta2Lo, pair[1].Theta2, pair[0].Theta2Hi)
		}
		t.Logf("after seed %d: %v of %v", seed+1, held, counted)
	}
	for what, n := range counted {
		within(t, "the coverage of "+what, held[what]/n, 0.92, 0.98)
	}
}

func TestLongCompareSaysWhetherASecondDimensionPredictsBetter(t *testing.T) {
	for dimensions, ofLine := range map[string]compare.Verdict{"1": compare.Tied, "2": compare.Worse} {
		_, input := simulated(t, "--dimensions", dimensions, "--users", "6000", "--accounts", "40")
		const holdout = "sample.holdout=0.4"
		dirs := []string{fitWith(t, input, holdout), fitWith(t, input, holdout, "scale.dimensions=2")}
		ofPlane := map[compare.Verdict]compare.Verdict{compare.Tied: compare.Tied, compare.Worse: compare.Preferred}
		expectVerdicts(t, input, dirs, ofLine, ofPlane[ofLine])
	}
}
