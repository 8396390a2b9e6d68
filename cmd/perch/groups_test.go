package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/internal/testkit/panel"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/model/simulate"
)

// briefChains gives the 50 draws that groups and regress take, though they miss the limit on ESS.
const briefChains = "--set stage1.draws=50 --set stage1.retries=0 --set stage1.enforce=false " +
	"--set stage2.method=quadrature --set stage2.draws=10"

// scoredPanel scores a panel against a fit that lies about the truth, and returns the folder.
func scoredPanel(t *testing.T, users int) (panel.Panel, string) {
	t.Helper()
	p := panel.Population{
		Population: simulate.Population{Accounts: 30, MeanFollows: 3, InterestSD: 1.2, Seed: 1},
		Gap:        0.8, Slope: 0.3, Keenness: 1,
	}.Draw(users, 1)
	fit, out := filepath.Join(t.TempDir(), "fit"), filepath.Join(t.TempDir(), "run")
	testkit.Must(t, fitdir.Write(fit, p.Fit(testkit.Jitter(p.Truth, 20, 0.02)...)))
	analysisExit(t, 0, "score", "--fit", fit, "--out", out, "--set", "stage2.method=quadrature",
		"--follows", analysisFile(t, "follows.csv", testkit.EdgeList(p.Follows)))
	return p, out
}

// panelFile writes the panel's table with more columns, whose cells come from a user's index.
func panelFile(t *testing.T, p panel.Panel, header string, cells func(user int) string) string {
	t.Helper()
	lines := strings.Fields(p.Table())
	lines[0] += "," + header
	for user := range p.Theta {
		lines[1+user] += "," + cells(user)
	}
	return analysisFile(t, "panel.csv", strings.Join(lines, "\n"))
}

func TestGroupsMatchTheTruth(t *testing.T) {
	p, out := scoredPanel(t, 8000)
	file := analysisFile(t, "panel.csv", p.Table())
	tables := analysisJSON(t, "groups", out, "--users", file, "--by", "group", "--account", "@ACCOUNT02")
	for inB, name := range []string{"a", "b"} {
		var theta []float64
		for user, x := range p.Theta {
			if p.InB[user] == float64(inB) {
				theta = append(theta, x)
			}
		}
		users := float64(len(theta))
		right := float64(floats.Count(func(x float64) bool { return x > p.Truth.Phi[1] }, theta)) / users
		tables.expect(t, "means", name, 0.05, map[string]float64{
			"users": users, "mean": stat.Mean(theta, nil), "sd": stat.StdDev(theta, nil),
		})
		tables.expect(t, "shares", name, 0.025, map[string]float64{"left": 1 - right, "right": right})
	}
	tables.expect(t, "gaps", "b", 0.06, map[string]float64{"gap": p.Gap()})
	analysisContains(t, testkit.ReadFile(t, out, "analyses/groups-means.csv"), "group,users,mean,mean_lo,mean_hi,sd,")
	analysisContains(t, testkit.ReadFile(t, out, "report.html"), "Users by group", "share to the right of account02")

	versus := analysisJSON(t, "groups", out, "--users", file, "--by", "group", "--versus", "B")
	versus.expect(t, "gaps", "a", 1e-9, map[string]float64{"gap": -tables["gaps"][0]["gap"].(float64)})
}

func TestGroupsTakeTheirUnitFromTheUsersWhoDefineTheScale(t *testing.T) {
	truth, input := simulated(t, "--users", "1000", "--accounts", "12", "--mean-follows", "4", "--polarisation", "0.8")
	fitted, scored := t.TempDir(), t.TempDir()
	input = append(input, strings.Fields(briefChains)...)
	perch(t, 0, append([]string{"run", "--out", fitted}, input...)...)
	perch(t, 0, append([]string{"score", "--fit", fitted, "--out", scored}, input...)...)
	everybody := "user,group\n"
	for user := range byKey(t, truth, "true-users.csv") {
		everybody += user + ",all\n"
	}
	file := analysisFile(t, "panel.csv", everybody)
	analysisJSON(t, "groups", fitted, "--users", file, "--by", "group").expect(t, "means", "all", 1e-6,
		map[string]float64{"sd": 1})

	// Scored against a fit from elsewhere, the same users have their sd on that fit's scale.
	sd := analysisJSON(t, "groups", scored, "--users", file, "--by", "group")["means"][0]["sd"]
	analysisContains(t, testkit.ReadFile(t, fitted, "analyses/groups.json"), fmt.Sprintf("this method is %.3f", sd))
}

func TestSmallGroupsLeaveNoTrace(t *testing.T) {
	p, out := scoredPanel(t, 300)
	file := panelFile(t, p, "town", func(user int) string {
		return []string{"Secret", "", "=Big", "=BIG"}[min(user/9, 2+user%2)]
	})
	tables := analysisJSON(t, "groups", out, "--users", file, "--by", "town,group")
	tables.expectMatching(t, file, map[string]float64{
		"matched": 282, "in a group of fewer than 10 users": 9, "has no value for town": 9,
	})
	means := testkit.ReadFile(t, out, "analyses/groups-means.csv")
	analysisContains(t, means, `"'=Big, a",`, `"'=Big, b",`)
	for _, name := range []string{"report.html", "analyses/groups.json"} {
		if text := testkit.ReadFile(t, out, name); strings.Contains(text, "Secret") || strings.Contains(text, "u0000") {
			t.Errorf("%s names the small group, or a user", name)
		}
	}

	// Without the small group, and in another order, the estimates are the same.
	lines := strings.Split(strings.ReplaceAll(testkit.ReadFile(t, file), "BIG", "Big"), "\n")
	lines = slices.Delete(lines, 1, 10)
	slices.Reverse(lines[1:])
	file = analysisFile(t, "less.csv", strings.Join(lines, "\n"))
	analysisJSON(t, "groups", out, "--users", file, "--by", "town,group")
	if got := testkit.ReadFile(t, out, "analyses/groups-means.csv"); got != means {
		t.Errorf("got\n%s\nwant\n%s", got, means)
	}
}

func TestManyGroupsAreSetAgainstTheLargest(t *testing.T) {
	p, out := scoredPanel(t, 600)
	file := panelFile(t, p, "ward", func(user int) string { return fmt.Sprint(min(user/12, 44)) })
	gaps := analysisJSON(t, "groups", out, "--users", file, "--by", "ward")["gaps"]
	if len(gaps) != 44 || gaps[10]["group"] != "10" || gaps[10]["versus"] != "44" {
		t.Errorf("got %v", gaps)
	}
	analysisContains(t, testkit.ReadFile(t, out, "report.html"), "the 40 largest groups")
}

func TestRegressMatchesTheTruthAndWritesDraws(t *testing.T) {
	p, out := scoredPanel(t, 5000)
	command := append(strings.Fields("regress --on group,age --numeric age --reference Group=A --draws 3"),
		out, "--users", analysisFile(t, "panel.csv", p.Table()))
	tables, want := analysisJSON(t, command...), p.Regress(p.Theta)
	tables.expect(t, "coefficients", "(Intercept)", 0.15, map[string]float64{"estimate": want[0]})
	tables.expect(t, "coefficients", "group=b", 0.07, map[string]float64{"estimate": want[1]})
	tables.expect(t, "coefficients", "age", 0.003, map[string]float64{"estimate": want[2]})
	analysisContains(t, testkit.ReadFile(t, out, "analyses/regress-coefficients.csv"), "term,estimate,se,lo,hi\n")
	analysisContains(t, testkit.ReadFile(t, out, "report.html"), "age, per sd")

	path := filepath.Join(out, "analyses/regress-draws.csv")
	var draws []float64
	for user, row := range testkit.ReadCSV[struct {
		User  string  `csv:"user"`
		Theta float64 `csv:"theta.3"`
	}](t, path) {
		if row.User != p.Follows.Users.At(user) {
			t.Fatalf("row %d is %s", user, row.User)
		}
		draws = append(draws, row.Theta)
	}
	testkit.Near(t, "the gap in a column of draws", p.Regress(draws)[1], want[1], 0.1)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("the draws are not private: %v, %v", info, err)
	}
	first := testkit.ReadFile(t, path)
	analysisJSON(t, command...)
	if testkit.ReadFile(t, path) != first {
		t.Error("the same command drew other values")
	}
}

// awkwardColumns writes a panel with the columns that surveys have.
func awkwardColumns(t *testing.T, p panel.Panel) string {
	t.Helper()
	const header = "school,voted,fips,born,years,income,dollars,spike,answer,rare,same"
	return panelFile(t, p, header, func(user int) string {
		age, first := p.Age[user], func(once, otherwise any) any { return []any{once, otherwise}[min(user, 1)] }
		return fmt.Sprintf(`%d.0,%d,%d,%g,%v,"%g,000",%d,%v,%v,%s,x`,
			1+min(user%4, 2), user/7%2, 39001+user%13, 2020-age, first(999, age), 10+age, 20_000+977*user,
			first(1e6, user), first("refused", age), []string{"few", "some", "many"}[min(user/4, 1+user%2)])
	})
}

func TestRegressCodesItsColumns(t *testing.T) {
	p, out := scoredPanel(t, 300)
	file := awkwardColumns(t, p)
	for flags, want := range map[string]string{
		"--on school,voted":                "[school=1 school=2 voted]",
		"--on school --numeric school":     "[school]",
		"--on school --reference school=1": "[school=2 school=3]",
		"--on voted --categorical voted":   "[voted=1]",
		"--on years,dollars --missing 999": "[years dollars]",
		"--on answer --missing Refused":    "[answer]",
		"--on rare --reference rare=some":  "[rare=many]",
	} {
		tables := analysisJSON(t, append([]string{"regress", out, "--users", file}, strings.Fields(flags)...)...)
		var terms []any
		for _, row := range tables["coefficients"][1:] {
			terms = append(terms, row["term"])
		}
		if fmt.Sprint(terms) != want {
			t.Errorf("%s: the terms are %v, want %s", flags, terms, want)
		}
	}
	analysisJSON(t, "regress", out, "--users", file, "--on", "rare").expectMatching(t, file,
		map[string]float64{"matched": 296, "has a level of rare with fewer than 10 users": 4})
	if rows := analysisJSON(t, "regress", out, "--users", file, "--on", "fips")["coefficients"]; len(rows) != 13 {
		t.Errorf("thirteen codes of places make %d terms", len(rows))
	}
}

func TestGroupsAndRegressRefuseWhatWouldMislead(t *testing.T) {
	p, out := scoredPanel(t, 300)
	file := awkwardColumns(t, p)
	for command, want := range map[string]string{
		"groups --by user":                                 "group by fewer or coarser columns",
		"groups --by sex":                                  "sex",
		"groups --by group,Group":                          "names Group twice",
		"groups --by group --min-users 2":                  "--min-users must be at least 5",
		"groups --by group --account nobody":               `"nobody" is not in the run`,
		"groups --by group --versus c":                     `--versus "c"`,
		"groups --by group --column user=age":              `and the run has "u00000000"`,
		"regress --on age,born":                            `"born" follows exactly from the terms before it`,
		"regress --on years":                               "give --missing=999",
		"regress --on income":                              "comma may mark thousands",
		"regress --on group,spike":                         `decide the coefficient of "spike"`,
		"regress --on answer":                              `answer has "refused", which is not a number`,
		"regress --on group --numeric group":               `group has "a", which is not a number`,
		"regress --on same":                                "differ from the rest in same",
		"regress --on user":                                "merge the rare levels",
		"regress --on rare --reference rare=few":           "fewer than 10 users have that level",
		"regress --on age --categorical school":            "is not in --on",
		"regress --on age --draws -1":                      "--draws must be",
		"regress --on age --numeric age --reference age=3": "choose one",
	} {
		_, stderr := analysisExit(t, exitBadInput, append(strings.Fields(command), out, "--users", file)...)
		analysisContains(t, stderr, want)
	}
}
