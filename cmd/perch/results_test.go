package main

import (
	"math"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
)

// row holds the columns that the tests read, of any table of accounts or users.
type row struct {
	Account string `csv:"account"`
	User    string `csv:"user"`
	Party   string `csv:"party"`
	Prior   string `csv:"interest_prior"`
	Status  string `csv:"status"`
	Follows int    `csv:"follows"`

	Phi     float64 `csv:"phi"`
	PhiSD   float64 `csv:"phi_sd"`
	PhiLo   float64 `csv:"phi_lo"`
	PhiHi   float64 `csv:"phi_hi"`
	Alpha   float64 `csv:"alpha"`
	AlphaSD float64 `csv:"alpha_sd"`
	Theta   float64 `csv:"theta"`
	ThetaSD float64 `csv:"theta_sd"`
	ThetaLo float64 `csv:"theta_lo"`
	ThetaHi float64 `csv:"theta_hi"`
	Beta    float64 `csv:"beta"`
	BetaSD  float64 `csv:"beta_sd"`
	ESS     float64 `csv:"ess"`

	Phi2     float64 `csv:"phi2"`
	Phi2Lo   float64 `csv:"phi2_lo"`
	Phi2Hi   float64 `csv:"phi2_hi"`
	Theta2   float64 `csv:"theta2"`
	Theta2Lo float64 `csv:"theta2_lo"`
	Theta2Hi float64 `csv:"theta2_hi"`

	Gamma     float64 `csv:"gamma"`
	Parameter string  `csv:"parameter"`
	Mean      float64 `csv:"mean"`
	SD        float64 `csv:"sd"`
	Nominate  string  `csv:"dw_nominate1"`
}

func (r row) key() string { return r.Account + r.User + r.Parameter }

func byKey(tb testing.TB, path ...string) map[string]row {
	tb.Helper()
	rows := map[string]row{}
	for _, r := range testkit.ReadCSV[row](tb, path...) {
		rows[r.key()] = r
	}
	return rows
}

// joined returns each estimated row of one table beside the other's row of that key.
func joined(tb testing.TB, estimates, other string) (pairs [][2]row) {
	tb.Helper()
	return joinedIf(tb, "ok", estimates, other)
}

// joinedIf is joined for the rows of some status.
func joinedIf(tb testing.TB, status, estimates, other string) (pairs [][2]row) {
	tb.Helper()
	others := byKey(tb, other)
	for _, r := range testkit.ReadCSV[row](tb, estimates) {
		if o, ok := others[r.key()]; ok && (r.Status == status || r.Status == "") {
			pairs = append(pairs, [2]row{r, o})
		}
	}
	if len(pairs) == 0 {
		tb.Fatalf("%s and %s share no row", estimates, other)
	}
	return pairs
}

func column(pairs [][2]row, side int, of func(row) float64) (values []float64) {
	for _, pair := range pairs {
		values = append(values, of(pair[side]))
	}
	return values
}

func phiOf(r row) float64 { return r.Phi }

// alignment returns the line that takes the true φ to a run's scale, and the share
// of accounts whose 95% interval then holds the truth.
func alignment(tb testing.TB, results, truth string) (offset, unit, covered float64) {
	tb.Helper()
	pairs := joined(tb, filepath.Join(results, "accounts.csv"), filepath.Join(truth, "true-accounts.csv"))
	offset, unit = stat.LinearRegression(column(pairs, 1, phiOf), column(pairs, 0, phiOf), nil, false)
	for _, pair := range pairs {
		if phi := offset + unit*pair[1].Phi; phi >= pair[0].PhiLo && phi <= pair[0].PhiHi {
			covered += 1 / float64(len(pairs))
		}
	}
	return offset, unit, covered
}

func atLeast(tb testing.TB, what string, got, least float64) {
	tb.Helper()
	within(tb, what, got, least, math.Inf(1))
}

func within(tb testing.TB, what string, got, least, most float64) {
	tb.Helper()
	tb.Logf("%s = %.5g", what, got)
	if !(got >= least && got <= most) {
		tb.Errorf("%s is not from %g to %g", what, least, most)
	}
}
