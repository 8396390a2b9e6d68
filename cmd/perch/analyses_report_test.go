package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model/simulate"
)

func analysisSmallJob(t *testing.T) (dir string, flags []string) {
	t.Helper()
	world := simulate.New(simulate.Population{Accounts: 16, MeanFollows: 6, InterestSD: 0.6, Seed: 1})
	dir = filepath.Join(t.TempDir(), "run")
	return dir, append(analysisWave(t, world, &world.Truth, 800, 0, 1, rand.New(rand.NewPCG(1, 2))), "--out", dir)
}

func TestReportOfARun(t *testing.T) {
	dir, flags := analysisSmallJob(t)
	job := func(more ...string) { analysisExit(t, 0, slices.Concat([]string{"run"}, flags, more)...) }
	page := func() string { return testkit.ReadFile(t, dir, "report.html") }
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	job()
	first := page()
	analysisContains(t, first, "The checks below found no fault", "No second dimension is strong", ">Senators</text>",
		"Observed followers", "Chain 2", "We ran 2 chains")
	forbidden := regexp.MustCompile(`private\d|NaN|src=|href="[^#]|url\(|` + regexp.QuoteMeta(filepath.Dir(dir)))
	if found := forbidden.FindString(first); found != "" {
		t.Errorf("the report holds %q", found)
	}

	testkit.Must(t, os.Remove(filepath.Join(dir, "report.html")))
	analysisExit(t, 0, "report", dir, "--format", "svg,pdf")
	if page() != first {
		t.Error("the report that is rebuilt from the folder differs from the run's")
	}
	analysisContains(t, testkit.ReadFile(t, dir, "figures", "accounts.pdf")[:8], "%PDF")

	analysisExit(t, 0, "echo", dir, "--interactions", flags[1])
	analysisContains(t, page(), "Echo chambers</h2>", "fitted to these same interactions")
	if !exists("figures/echo-heatmap.svg") {
		t.Error("the saved figures lack the new one")
	}
	job("--set", "stage2.method=quadrature")
	analysisContains(t, page(), "“Echo chambers” was computed from earlier scores", "by numerical integration",
		"The checks below found no fault")
	if !exists("analyses/echo-summary.csv") || exists("figures/echo-heatmap.svg") {
		t.Error("new scores should keep an analysis's tables, and drop its figures")
	}
	theirs := testkit.WriteFile(t, dir, "analyses/notes.csv", "mine")
	job("--force", "--set", "stage2.draws=50")
	if exists("analyses/echo-summary.csv") || testkit.ReadFile(t, theirs) != "mine" {
		t.Error("--force should remove the stale analysis, and nothing else")
	}
}

func TestMethodsGiveTheLimitsThatBound(t *testing.T) {
	dir, flags := analysisSmallJob(t)
	analysisExit(t, 0, append([]string{
		"fit", "--set", "scale.accounts=type=Media", "--set", "sample.accounts=8", "--set", "sample.holdout=0.1",
		"--set", "sample.users=300", "--set", "stage1.enforce=false",
	}, flags...)...)
	analysisExit(t, 0, append([]string{"score", "--fit", dir}, flags...)...)
	_, methods, _ := strings.Cut(testkit.ReadFile(t, dir, "report.html"), `<div id="methods-text">`)
	methods, _, _ = strings.Cut(methods, "</div>")
	analysisContains(t, methods, "We held out", "to 300 users and 8 accounts", "remaining users",
		"out of those whose type we had recorded as “Media” (up to the 8 most followed)",
		"we placed 8 further accounts", "Stage one has only 300 users, so its intervals may be too narrow.")
	if found := regexp.MustCompile(`[a-z0-9]\.[a-z]|Collect more`).FindString(methods); found != "" {
		t.Errorf("the methods hold a key or advice, %q", found)
	}
}

func TestReportOfAFitThatDidNotConverge(t *testing.T) {
	dir, flags := analysisSmallJob(t)
	analysisExit(t, exitNotConverged, append([]string{
		"run", "--set", "stage1.draws=40", "--set", "stage1.retries=0", "--set", "anchors.left=D",
	}, flags...)...)
	analysisContains(t, testkit.ReadFile(t, dir, "report.html"), "Do not use this fit", "bulk ESS of",
		"all on one side", "No users have been scored", "The fit did not converge, so none")
}

func TestReportOfAForeignFit(t *testing.T) {
	follows := analysisFile(t, "follows.csv", "user,account\nu1,Ada\nu1,Ben\nu2,Flo\nu3,Di\n")
	for meta, want := range map[string]string{
		`"family": "distance"`:                      "its chains are not known",
		`"family": "distance", "chains": 2`:         "It lacks that fit&#39;s sample",
		`"family": "distance", "approximate": true`: "it is an approximate preview",
		`"family": "counts"`:                        "Probability of a count above 0",
	} {
		fit, dir := t.TempDir(), filepath.Join(t.TempDir(), "run")
		analysisFit(t, fit, meta, analysisAccounts)
		analysisExit(t, 0, "score", "--fit", fit, "--follows", follows, "--out", dir, "--set", "output.format=parquet")
		page := testkit.ReadFile(t, dir, "report.html")
		analysisContains(t, page, want, "Among 3 users with a position")
		if strings.Contains(page, "NaN") {
			t.Errorf("the report for %s holds NaN", meta)
		}
	}
}
