package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// analysisExit runs perch, and returns its output if it exits with the wanted code.
func analysisExit(t *testing.T, want int, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	if code := run(t.Context(), args, &out, &errs); code != want {
		t.Fatalf("perch %s: exit %d, want %d\n%s", strings.Join(args, " "), code, want, errs.String())
	}
	return out.String(), errs.String()
}

// analysisTables holds the tables of one finding.
type analysisTables map[string][]map[string]any

// analysisJSON runs a command that has one finding.
func analysisJSON(t *testing.T, args ...string) analysisTables {
	t.Helper()
	out, _ := analysisExit(t, 0, append(args, "--json")...)
	var findings map[string]finding.Scripted
	testkit.Must(t, json.Unmarshal([]byte(out), &findings))
	if len(findings) != 1 {
		t.Fatalf("%d findings, want 1", len(findings))
	}
	for _, f := range findings {
		return f.Tables
	}
	return nil
}

// expect checks the numbers in the first row that has a cell, or in the first of all for "".
func (a analysisTables) expect(t *testing.T, table, cell string, tolerance float64, want map[string]float64) {
	t.Helper()
	for _, row := range a[table] {
		found := cell == ""
		for _, value := range row {
			found = found || value == cell
		}
		if !found {
			continue
		}
		for column, x := range want {
			got, ok := row[column].(float64)
			if !ok {
				t.Errorf("%s, %s: %s is missing", table, cell, column)
			}
			testkit.Near(t, table+", "+cell+": "+column, got, x, tolerance)
		}
		return
	}
	t.Errorf("%s has no row %q: %v", table, cell, a[table])
}

// expectMatching checks all that became of a file's rows.
func (a analysisTables) expectMatching(t *testing.T, file string, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	for _, row := range a["matching"] {
		if row["file"] == filepath.Base(file) {
			got[row["outcome"].(string)] = row["rows"].(float64)
		}
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("rows of %s:\n got %v\nwant %v", filepath.Base(file), got, want)
	}
}

type analysisAccount struct {
	name, party string
	phi         float64
}

var analysisAccounts = []analysisAccount{
	{"Ada", "D", -2}, {"Ben", "D", -1}, {"Cy", "D", -0.5}, {"Di", "R", 0.5}, {"Ed", "R", 1}, {"Flo", "R", 2},
}

func analysisQuote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// analysisFit writes a fit whose draws of φ lie about the given ones, with sd 0.03.
func analysisFit(t *testing.T, dir, meta string, accounts []analysisAccount) {
	t.Helper()
	names, draws := "account\n", "gamma,mu_beta,sigma_beta,dispersion"
	for j, a := range accounts {
		names += analysisQuote(a.name) + "\n"
		draws += fmt.Sprintf(",alpha.%d,phi.%d", j+1, j+1)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		draws += fmt.Sprintf("\n%.4f,-1,%.4f,2", 1+0.01*rng.NormFloat64(), 1+0.01*rng.NormFloat64())
		for _, a := range accounts {
			draws += fmt.Sprintf(",%.4f,%.4f", 0.1*rng.NormFloat64(), a.phi+0.03*rng.NormFloat64())
		}
	}
	testkit.WriteFile(t, dir, "fit.json", `{"format": 1, `+meta+`}`)
	testkit.WriteFile(t, dir, "accounts.csv", names)
	testkit.WriteFile(t, dir, "draws.csv", draws+"\n")
}

// analysisFolder writes a scored run folder with chosen estimates. Each of users is
// "id,follows,theta".
func analysisFolder(t *testing.T, accounts []analysisAccount, users ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "run")
	analysisFit(t, filepath.Join(dir, "fit"), `"family": "distance", "chains": 2`, accounts)
	rows := "account,followers,phi,phi_lo,phi_hi,alpha,rhat,ess,status,party\nThin,3,,,,,,,too_few_followers,D\n"
	details := map[string]any{}
	for j, a := range accounts {
		rows += fmt.Sprintf("%s,%d,%g,%g,%g,0,1,900,ok,%s\n", analysisQuote(a.name), 900+50*j, a.phi, a.phi-0.06,
			a.phi+0.06, analysisQuote(a.party))
		details[a.name] = map[string]string{"bioguide": fmt.Sprint("B00", j+1)}
	}
	testkit.WriteFile(t, dir, "accounts.csv", rows)
	text, err := json.Marshal(details)
	testkit.Must(t, err)
	testkit.WriteFile(t, dir, "account-details.json", string(text))
	rows = "user,follows,theta,theta_sd,status\nnobody,0,,,no_fitted_account\n"
	for _, user := range users {
		rows += user + ",0.3,ok\n"
	}
	testkit.WriteFile(t, dir, "users.csv", rows)
	testkit.WriteFile(t, dir, "run.json", `{"format": 1, "status": "scored", "versions": {"perch": "test"},
		"config": {"seed": 1}, "fit_hash": "f",
		"stage2": {"key": "0123456789", "format": "csv", "method": "mh"},
		"outputs": ["accounts.csv", "fit", "users.csv", "account-details.json"]}`)
	return dir
}

func analysisFile(t *testing.T, name, content string) string {
	t.Helper()
	return testkit.WriteFile(t, t.TempDir(), name, content)
}

// analysisWave writes the follows of new users under a draw, cell by cell, and returns
// the flags that read them. The users' θ is N(centre, spread).
func analysisWave(
	t *testing.T, w *simulate.World, truth *model.Draw, users int, centre, spread float64, rng *rand.Rand,
) []string {
	t.Helper()
	var follows, accounts strings.Builder
	follows.WriteString("user,account\n")
	accounts.WriteString("account,party,type\n")
	for j, name := range w.Follows.Accounts {
		fmt.Fprintf(&accounts, "%s,%s,%s\n", name, w.Parties[j], []string{"Senators", "Media", "Media"}[j%3])
	}
	for i := range users {
		theta, beta := centre+spread*rng.NormFloat64(), truth.MuBeta+truth.SigmaBeta*rng.NormFloat64()
		for j, name := range w.Follows.Accounts {
			if rng.Float64() < model.Logistic(truth.Predictor(j, model.Position{X: theta}, beta)) {
				fmt.Fprintf(&follows, "private%d,%s\n", i, name)
			}
		}
	}
	return []string{
		"--follows", analysisFile(t, "follows.csv", follows.String()), "--accounts", analysisFile(t, "accounts.csv",
			accounts.String()),
	}
}

func analysisContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%.600s", want, text)
		}
	}
}
