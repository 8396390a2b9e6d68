package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/testkit"
)

// keptFollows returns the count of each "user,account" that a folder has kept.
func keptFollows(t *testing.T, dir string) (map[string]uint32, error) {
	t.Helper()
	run, err := results.Open(t.Context(), dir)
	testkit.Must(t, err)
	follows, err := run.Follows(t.Context())
	if err != nil {
		return nil, err
	}
	counts := map[string]uint32{}
	for user := range follows.Len() {
		row := follows.Row(user)
		for i, j := range row.Accounts {
			counts[follows.Users.At(user)+","+run.Fit.Accounts[j].Name] = row.Count(i)
		}
	}
	return counts, nil
}

// mend runs the command that an error ends with, in the folder dir.
func mend(t *testing.T, dir string, err error) {
	t.Helper()
	if err == nil {
		t.Fatal("there is no error")
	}
	_, command, _ := strings.Cut(err.Error(), "\n")
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", command)
	cmd.Dir = dir
	if output, failure := cmd.CombinedOutput(); failure != nil {
		t.Fatalf("%v: %v\n%s", err, failure, output)
	}
}

func TestAFolderKeepsItsUsersFollows(t *testing.T) {
	fit, out := t.TempDir(), filepath.Join(t.TempDir(), "it's scored")
	analysisFit(t, fit, `"family": "counts", "twins": [{"account": "old", "of": "c"}]`,
		[]analysisAccount{{name: "a", phi: -1}, {name: "b"}, {name: "c", phi: 1}})
	rows, want := "user,account,count\n=x,old,300\n=x,a,2\nlost,other,1\n", map[string]uint32{"=x,c": 300, "=x,a": 2}
	for user := range 1200 {
		pair := fmt.Sprintf("u%d,%c", user, "ac"[user%2])
		rows += fmt.Sprintf("%s,%d\n", pair, 1+user%3)
		want[pair] = uint32(1 + user%3)
	}
	file := analysisFile(t, "follows.csv", rows)
	for _, shard := range []string{"2/2", "1/2"} {
		perch(t, 0, "score", "--fit", fit, "--follows", file, "--out", out, "--shard", shard, "--set", "seed=7")
	}
	perch(t, 0, "merge", out)
	info, err := os.Stat(filepath.Join(out, "user-follows.bin"))
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
	check := func() {
		if got, err := keptFollows(t, out); err != nil || !maps.Equal(got, want) {
			t.Fatalf("got %d of %d follows, %v", len(got), len(want), err)
		}
	}
	check()

	users := testkit.ReadFile(t, out, "users.csv")
	for name, edit := range map[string][2]string{"user-follows.bin": {`"a"`, `"b"`}, "users.csv": {"u10,", "u11,"}} {
		testkit.WriteFile(t, out, name, strings.Replace(testkit.ReadFile(t, out, name), edit[0], edit[1], 1))
		_, err := keptFollows(t, out)
		mend(t, t.TempDir(), err)
		check()
	}
	if testkit.ReadFile(t, out, "users.csv") != users {
		t.Error("mending changed the scores")
	}
}

func TestAnOlderFolderIsToldHowToAddItsFollows(t *testing.T) {
	for format, follows := range map[string]int{"format1": 411, "format2": 899} {
		home, stored := t.TempDir(), filepath.Join("testdata", format)
		dir := filepath.Join(home, format)
		testkit.Must(t, os.CopyFS(dir, os.DirFS(stored)))
		testkit.WriteFile(t, home, format+"-follows.csv", testkit.ReadFile(t, stored+"-follows.csv"))
		testkit.WriteFile(t, home, "accounts.csv", "account,party\naccount5,D\n")
		_, err := keptFollows(t, dir)
		mend(t, home, err)
		if got, err := keptFollows(t, dir); err != nil || len(got) != follows {
			t.Errorf("%s has %d follows, %v", format, len(got), err)
		}
		for _, name := range []string{"accounts.csv", "parameters.csv", "fit/draws.csv"} {
			if testkit.ReadFile(t, dir, name) != testkit.ReadFile(t, stored, name) {
				t.Errorf("%s: %s has changed", format, name)
			}
		}
		users := filepath.Join(dir, "users.csv")
		if format == "format1" { // it has no hash of its table, which is therefore set aside
			earlier, _ := filepath.Glob(filepath.Join(dir, "earlier", "*-users.csv"))
			users = strings.Join(earlier, "")
		}
		if testkit.ReadFile(t, users) != testkit.ReadFile(t, stored, "users.csv") {
			t.Errorf("%s has lost its scores", format)
		}
	}
}
