//go:build long

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/internal/testkit/panel"
	"github.com/perch/perch/model/simulate"
)

// runPanel takes a panel through every step of perch run, and returns the folder.
func runPanel(t *testing.T, p panel.Panel, flags ...string) string {
	t.Helper()
	accounts := "account,party\n"
	for j, name := range p.Follows.Accounts {
		accounts += name + "," + p.Parties[j] + "\n"
	}
	out := filepath.Join(t.TempDir(), "results")
	analysisExit(t, 0, append([]string{
		"run", "--out", out, "--follows", analysisFile(t, "follows.csv", testkit.EdgeList(p.Follows)),
		"--accounts", analysisFile(t, "accounts.csv", accounts),
	}, flags...)...)
	return out
}

// coverage gathers the intervals of one quantity, over data sets.
type coverage struct {
	truth       float64
	errors, ses []float64
	held        int
}

func (c *coverage) add(row map[string]any, estimate, lo, hi string) {
	c.errors = append(c.errors, row[estimate].(float64)-c.truth)
	c.ses = append(c.ses, row["se"].(float64))
	if row[lo].(float64) <= c.truth && c.truth <= row[hi].(float64) {
		c.held++
	}
}

func (c *coverage) check(t *testing.T, name string) {
	t.Helper()
	bias, sd := stat.MeanStdDev(c.errors, nil)
	t.Logf("%s: truth %.4f, bias %.4f, sd %.4f, mean se %.4f", name, c.truth, bias, sd, stat.Mean(c.ses, nil))
	within(t, "coverage of "+name, float64(c.held)/float64(len(c.errors)), 0.91, 0.99)
}

// Every data set has a stage one and a scale step of its own, and nothing is aligned with the truth.
// That is the population's value, taken from a million of its users.
func TestLongIntervalsHoldTheTrueGapAndCoefficients(t *testing.T) {
	const dataSets, users = 100, 1500
	usual := simulate.Population{Accounts: 16, MeanFollows: 3, InterestSD: 1.2, Seed: 1}
	light := simulate.Population{
		Accounts: 16, MeanFollows: 0.36, InterestSD: 0.9, InterestShape: simulate.PowerLawInterest, Seed: 1,
	}
	camps := usual
	camps.Polarisation = 0.85
	for name, population := range map[string]panel.Population{
		"one follow":    {Population: light, Gap: 0.5, Slope: 0.3, Keenness: 0.5},
		"only interest": {Population: usual, Keenness: 2, Persistent: true},
		"two camps":     {Population: camps, Gap: 0.5, Slope: 0.3},
	} {
		t.Run(name, func(t *testing.T) {
			var gap, ofGroup, ofAge coverage
			everybody := population.Draw(1_000_000, 0)
			t.Logf("%.0f%% of the users follow one account", 100*everybody.Singles())
			if !population.Persistent { // whose truths are 0
				coefficients := everybody.Regress(everybody.Theta)
				gap.truth, ofGroup.truth, ofAge.truth = everybody.Gap(), coefficients[1], coefficients[2]
			}
			for seed := range uint64(dataSets) {
				p := population.Draw(users, 1+seed)
				out := runPanel(t, p, append(strings.Fields(briefChains), "--set", fmt.Sprint("seed=", 1+seed))...)
				file := analysisFile(t, "panel.csv", p.Table())
				rows := analysisJSON(t, "groups", out, "--users", file, "--by", "group")
				gap.add(rows["gaps"][0], "gap", "gap_lo", "gap_hi")
				rows = analysisJSON(t, "regress", out, "--users", file, "--on", "group,age", "--numeric", "age",
					"--reference", "group=a")
				ofGroup.add(rows["coefficients"][1], "estimate", "lo", "hi")
				ofAge.add(rows["coefficients"][2], "estimate", "lo", "hi")
			}
			gap.check(t, "the gap")
			ofGroup.check(t, "the group's coefficient")
			ofAge.check(t, "the slope on age")
		})
	}
}
