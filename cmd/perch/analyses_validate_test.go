package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
)

func TestValidateAccountsByHand(t *testing.T) {
	dir := analysisFolder(t, analysisAccounts)
	file := analysisFile(t, "scores.csv", "Handle;Roll "+
		"Call\n@ada;-3\nBen;-1\nCy;-2\nDi;2\nEd;1\nFlo;3,0\nThin;1\nZed;1\n;1\nBen;NA\nBen;-1\n")
	got := analysisJSON(t, "validate", dir, "--accounts", file, "--score", "roll call")
	// Σφy = 16, Σφ² = 10.5 and Σy² = 28, of which the parties' means of ∓2 explain 24.
	got.expect(t, "correlations", "all", 1e-9,
		map[string]float64{"n": 6, "r": 16 / math.Sqrt(10.5*28), "party_alone": math.Sqrt(24.0 / 28)})
	// Within D, the centred sums are 1, 7/6 and 2.
	got.expect(t, "correlations", "D", 1e-9, map[string]float64{"n": 3, "r": 1 / math.Sqrt(7.0/3)})
	// Within R they are 1, 7/6 and 2 as well. Two parties leave Fisher's interval 6 − 4 degrees of freedom.
	within := 1 / math.Sqrt(7.0/3)
	got.expect(t, "within-parties", "pooled", 1e-6,
		map[string]float64{"n": 6, "r": within, "r_lo": math.Tanh(math.Atanh(within) - 1.959964/math.Sqrt2)})
	got.expect(t, "outliers", "", 1e-9, map[string]float64{"phi": -0.5, "residual": -2 + 0.5*16/10.5})
	got.expectMatching(t, file, map[string]float64{
		"matched": 6, "in the run, but has no score": 1, "not in the run": 1, "has no id": 1, "has no value": 1,
		"another row of the member is used": 1,
	})
	analysisContains(t, testkit.ReadFile(t, dir, "analyses", "validate-accounts-roll_call-correlations.csv"),
		",all,6,0.9331,")
	analysisContains(t, testkit.ReadFile(t, dir, "report.html"), "Accounts against roll call",
		"<dd>Within parties, the correlation of position with roll call is 0.65 (95% interval −0.54 to 0.97). "+
			"These data do not show that position adds anything to party.")
}

func TestValidateJoinsVoteviewOnBioguide(t *testing.T) {
	// Ada sat in two Congresses, and Di changed party. The rows to be used have φ / 2.
	file := analysisFile(t, "members.csv", `congress,chamber,party_code,bioguide_id,nominate_dim1
116,President,200,,0.4
116,Senate,100.0,B001,-1
115,House,100,B001,0.9
116,House,100,B002,-0.5
116,House,100,B003,
116,House,200,B004,0.25
116,House,100,B004,-0.7
116,HOUSE,200,B005,0.5
116,Senate,200,B006,1
`)
	got := analysisJSON(t, "validate", analysisFolder(t, analysisAccounts), "--accounts", file)
	got.expect(t, "correlations", "all", 1e-9, map[string]float64{"n": 5, "r": 1})
	got.expect(t, "correlations", "House, R", 0, map[string]float64{"n": 2})
	got.expectMatching(t, file,
		map[string]float64{"matched": 5, "has no id": 1, "has no value": 1, "another row of the member is used": 2})
}

var analysisUsers = []string{"a,1,-1", "b,1,0.5", "c,4,-0.5", "d,4,0.5", "e,12,1", "f,12,2", "123456,1,0"}

func TestValidateUsersByHand(t *testing.T) {
	dir := analysisFolder(t, analysisAccounts, analysisUsers...)
	file := analysisFile(t, "panel.csv", `user,answer,registered
@A,1,Democrat
b,2,D
c,,dem
d,2,R
e,3,REP
f,,Green
e,3,R
x123456,1,D
123456,7,R
nobody,1,D
B,1,D
`)
	got := analysisJSON(t, "validate", dir, "--users", file, "--party", "registered")
	// Only b is on the wrong side of 0, and of six pairs only b and d tie.
	got.expect(t, "accuracy", "all", 1e-9, map[string]float64{"n": 5, "accuracy": 0.8, "majority": 0.6, "auc": 5.5 / 6})
	got.expect(t, "accuracy", "3+", 1e-9, map[string]float64{"n": 3, "accuracy": 1, "auc": 1})
	got.expectMatching(t, file, map[string]float64{
		"matched": 5, "party is on neither side": 1, "repeats another row": 1, "contradicts another row": 2,
		"in the run, but has no score": 1, "not in the run": 1,
	})
	got = analysisJSON(t, "validate", dir, "--users", file, "--party", "registered", "--left", "green", "--right",
		"r,rep", "--centre", "0.75")
	got.expect(t, "accuracy", "10+", 1e-9, map[string]float64{"n": 2, "accuracy": 0.5, "auc": 0})

	// θ is −1, 0.5, 0.5, 1 against 1, 2, 2, 3: the centred sums are 2, 2.25 and 2.
	got = analysisJSON(t, "validate", dir, "--users", file, "--score", "answer")
	got.expect(t, "correlations", "all", 1e-9, map[string]float64{"n": 4, "r": 2 / math.Sqrt(4.5)})
}

func TestValidateRegionsByHand(t *testing.T) {
	var users []string
	located := "user,city,state\n"
	for p, place := range []string{"Portland,OR", "portland,ME", "SAN JOSE,CA", "Tiny,VT", "Elsewhere,TX"} {
		for i := range []int{11, 11, 11, 2, 1}[p] {
			users = append(users, fmt.Sprintf("u%d_%d,3,%g", p, i, float64(p)+float64(i-5)/8))
			located += fmt.Sprintf("u%d_%d,%s\n", p, i, place)
		}
	}
	regions := analysisFile(t, "where.csv", located)
	survey := analysisFile(t, "survey.csv", "city,state,liberal\nPortland,OR,60\nPortland,ME,50\nSan "+
		"José,CA,40\nTiny,VT,99\nBlank,NY,\n")
	got := analysisJSON(t, "validate", analysisFolder(t, analysisAccounts, users...), "--regions", regions, "--survey",
		survey)
	got.expect(t, "correlations", "", 1e-9, map[string]float64{"places": 3, "r": -1})
	// Of 11 values, the 2nd and the 10th bound the median.
	got.expect(t, "places", "Portland, ME", 1e-9,
		map[string]float64{"users": 11, "median": 1, "median_lo": 0.5, "median_hi": 1.5})
	got.expectMatching(t, regions, map[string]float64{"matched": 35, "the place is not in the survey": 1})
	got.expectMatching(t, survey, map[string]float64{"matched": 3, "has fewer than 10 users": 1, "has no value": 1})
}

func TestValidateVotersMatchesOnlyUniqueNames(t *testing.T) {
	dir := analysisFolder(t, analysisAccounts, append(analysisUsers, "g,1,1", "h,1,1")...)
	profiles := analysisFile(t, "profiles.csv", `user,name,county,state
a,José Q. Núñez Jr.,Lake County,OH
e,"Sørby, Zoë",Erie,OH
b,Common Name,Lake,OH
c,Twin Profile,Lake,OH
stranger,Twin Profile,Lake,OH
d,Mononym,Lake,OH
f,No Voter,Lake,OH
g,Far Away,Lake,IL
h,No Party,Lake,OH
`)
	voters := analysisFile(t, "voters.csv", `FIRST_NAME,LAST_NAME,COUNTY,STATE,PARTY
JOSE,NUNEZ,LAKE,OH,D
JOSE,NUNEZ,ERIE,OH,R
ZOE,SORBY,ERIE,OH,R
COMMON,NAME,LAKE,OH,D
COMMON,NAME,LAKE,OH,
TWIN,PROFILE,LAKE,OH,D
FAR,AWAY,LAKE,OH,D
NO,PARTY,LAKE,OH,
`)
	args, matches := []string{"validate", dir, "--profiles", profiles, "--voters", voters}, filepath.Join(dir,
		"analyses", "validate-voters-matches.csv")
	analysisExit(t, 0, append(args, "--write-matches")...)
	if got := testkit.ReadFile(t, matches); got != "user,side,voter_row,theta\na,left,1,-1.0000\ne,right,3,1.0000\n" {
		t.Errorf("the matches are\n%s", got)
	}

	got := analysisJSON(t, args...)
	got.expect(t, "accuracy", "all", 0, map[string]float64{"n": 2, "accuracy": 1})
	got.expectMatching(t, profiles, map[string]float64{
		"matched": 2, "several voters have this name and county": 1, "several profiles have this name and county": 1,
		"not in the run": 1,
		"lacks a first name, last name or county": 1, "no voter has this name and county": 1,
		"the county is in another state": 1, "the voter has no party": 1,
	})
	got.expectMatching(t, voters, map[string]float64{
		"matched": 2, "several voters have this name and county": 2, "several profiles have this name and county": 1,
		"no profile has this name and county": 1, "the county is in another state": 1, "the voter has no party": 1,
	})
	if _, err := os.Stat(matches); err == nil {
		t.Error("the matches outlived a run that did not ask for them")
	}
	for _, name := range []string{"report.html", "analyses/validate-voters.json"} {
		if strings.Contains(strings.ToLower(testkit.ReadFile(t, dir, name)), "nunez") {
			t.Errorf("%s names a voter", name)
		}
	}
}

func TestAnalysesRefuseBadInput(t *testing.T) {
	dir := analysisFolder(t, analysisAccounts, analysisUsers...)
	missing := filepath.Join(t.TempDir(), "missing")
	file := func(content string) string { return analysisFile(t, "in.csv", content) }
	for want, args := range map[string][]string{
		"at least one of the flags": {"validate", dir},
		"--users needs --score":     {"validate", dir, "--users", file("user\n")},
		"has no column named x":     {"validate", dir, "--users", file("user,y\na,1\n"), "--score", "x"},
		`in.csv:3: x is "high"`:     {"validate", dir, "--users", file("user,x\na,1\nb,high\n"), "--score", "x"},
		"in.csv:2: the id 8.7E+17":  {"validate", dir, "--users", file("user,x\n8.7E+17,1\n"), "--score", "x"},
		"not in the run: 1":         {"validate", dir, "--users", file("user,x\nq,D\n"), "--party", "x"},
		"encoding with --encoding":  {"validate", dir, "--users", file("user,x\n\xe9,1\n"), "--score", "x"},
		"is on both sides": {
			"validate", dir, "--users", file("user,x\na,D\n"), "--party", "x", "--left", "d", "--right", "D",
		},
		`values under "state"`: {
			"validate", dir, "--accounts", file("account,x\nAda,1\nBen,2\nCy,4\n"), "--score", "x", "--by", "state",
		},
		"with --opinion": {
			"validate", dir, "--regions", file("user,state\na,OH\n"), "--survey", file("state,x,y\nOH,1,2\n"),
		},
		"two opinions": {
			"validate", dir, "--regions", file("user,state\na,OH\n"), "--survey", file("state,x\nOH,1\noh,2\n"),
		},
		`"01/02/2024" is ambiguous`: {
			"echo", dir, "--interactions", file("retweeter,author,date\na,b,01/02/2024\n"),
		},
		`the count "1,000"`: {"echo", dir, "--interactions", file("retweeter;author;count\na;b;1,000\n")},
		"give a position on the scale": {
			"echo", dir, "--interactions", file("retweeter,author\na,b\n"), "--centre", "NaN",
		},
		"is named twice":          {"change", dir, dir + "/."},
		"share 2 fitted accounts": {"change", dir, analysisFolder(t, analysisAccounts[:2])},
		"is not a run folder":     {"report", missing},
		`does not draw "png"`:     {"report", dir, "--format", "png"},
	} {
		_, stderr := analysisExit(t, exitBadInput, args...)
		analysisContains(t, stderr, want)
	}
	for _, path := range []string{missing, filepath.Join(dir, "analyses")} {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("a refused command made %s", path)
		}
	}
}
