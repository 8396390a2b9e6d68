package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

func TestHeldOutUsersShapeNoFitAndAreWhatItIsTestedOn(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 1500, Accounts: 14, MeanFollows: 5, InterestSD: 1, Seed: 1})
	follows, heldOut := world.Follows, 0
	altered := testkit.Rewrite(follows, func(user int, list []uint32) []uint32 {
		if !model.Holdout(0.2).Has(follows.Users.Bytes(user)) {
			return list
		}
		heldOut++
		return []uint32{0, 12, 13}
	})
	file := analysisFile(t, "follows.csv", testkit.EdgeList(follows))
	fit := func(command, file string, more ...string) string {
		out := t.TempDir()
		perch(t, 0, slices.Concat([]string{
			command, "--follows", file, "--out", out,
			"--set", "stage1.algorithm=laplace", "--set", "sample.accounts=12",
		}, more)...)
		return out
	}
	a := fit("run", file, "--set", "sample.holdout=0.2")
	b := fit("fit", analysisFile(t, "altered.csv", testkit.EdgeList(altered)), "--set", "sample.holdout=0.2")
	if testkit.ReadFile(t, a, "fit/draws.csv") != testkit.ReadFile(t, b, "fit/draws.csv") {
		t.Error("the held-out users changed the fit")
	}
	if users := byKey(t, a, "users.csv"); len(users) != follows.Len() {
		t.Errorf("%d users were scored", len(users))
	}
	analysisContains(t, testkit.ReadFile(t, a, "run.json"), fmt.Sprintf(`"held_out_users": %d`, heldOut))
	analysisContains(t, perch(t, 0, "compare", a, b, "--follows", file), "elpd_diff", "of 12 accounts",
		"No fit saw them", "too small to choose on")

	whole := fit("fit", file, "--set", "sample.min_follows=1")
	analysisContains(t, perch(t, exitBadInput, "compare", a, whole, "--follows", file), "has 0 users", "sample.holdout")
	small := fit("fit", file, "--set", "sample.users=400")
	analysisContains(t, perch(t, 0, "compare", small, small, "--follows", file), "did shape the scale")

	alone := filepath.Join(b, "fit")
	analysisContains(t, perch(t, exitBadInput, "compare", a, alone, "--follows", file), "does not record", "--unseen")
	analysisContains(t, perch(t, 0, "compare", a, alone, "--follows", file, "--unseen", "--json"),
		`"elpd_diff":0,`, `"verdict":"tied"`)

	counts := t.TempDir()
	analysisFit(t, counts, `"family": "counts"`, []analysisAccount{{name: "account01"}, {name: "account02", phi: 1}})
	analysisContains(t, perch(t, exitBadInput, "compare", a, counts, "--follows", file), "predicts counts")
}
