// Package change puts runs from different dates on one scale, through the accounts
// that they share, and measures who moved.
package change

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
)

// weakAgreement is the correlation under which two runs may measure different things.
const weakAgreement = 0.8

// Measure sets each later run against the first, on the first's scale. The finding
// belongs to the last.
func Measure(ctx context.Context, runs []*results.Run) (*finding.Finding, error) {
	first, last, labels := runs[0], runs[len(runs)-1], labelsOf(runs)
	f := last.NewFinding("change", "Change since "+labels[0], true)
	var waves []*wave
	for i, run := range runs[1:] {
		w, err := newWave(first, run, labels[i+1])
		if err != nil {
			return nil, err
		}
		runs[i].Caution(f)
		waves = append(waves, w)
	}
	tabulateScales(f, first, waves)
	parties := tabulateParties(f, waves)
	tabulateAccounts(f, waves)
	if err := tabulateUsers(ctx, f, first, waves); err != nil {
		return nil, err
	}
	f.Notef("Movement is in the units of %s, and relative to the accounts that stayed put. The 95%% intervals assume that most shared accounts did. "+
		"If all of them shift together, or two parties move apart as blocks, that is taken for a change of scale and is not seen.", labels[0])
	f.Notef("They also assume that the runs' follows are independent. Where the same users keep old follows, the intervals are too wide and the movement " +
		"is understated. moved means that an interval excludes 0, as about 1 in 20 will by chance.")
	f.Figures = figures(labels[0], waves, parties)
	return f, nil
}

// labelsOf names runs by their folders, with as much of the path as tells them apart.
func labelsOf(runs []*results.Run) []string {
	var short, long []string
	for _, run := range runs {
		dir, _ := filepath.Abs(run.Dir) // it fails only if the working folder is gone
		short = append(short, filepath.Base(dir))
		long = append(long, filepath.Join(filepath.Base(filepath.Dir(dir)), filepath.Base(dir)))
	}
	for _, labels := range [][]string{short, long} {
		if len(slices.Compact(slices.Sorted(slices.Values(labels)))) == len(runs) {
			return labels
		}
	}
	for i := range short {
		short[i] = finding.Sprintf("%s (%d)", short[i], i+1)
	}
	return short
}

func tabulateScales(f *finding.Finding, first *results.Run, waves []*wave) {
	t := f.NewTable("scales", "Each run's accounts, and the line that carries it to the first run's scale",
		finding.Texts("run"), finding.Counts("shared", "only_first", "only_later", "moved"), finding.Reals("r", "shift", "stretch"))
	for _, w := range waves {
		shared, moved, c := len(w.accounts), 0, w.carrier()
		for _, a := range w.accounts {
			if a.change.ExcludesZero() {
				moved++
			}
		}
		t.Add(w.label, shared, len(first.Fit.Accounts)-shared, len(w.run.Fit.Accounts)-shared, moved, w.agreement, c.shift, c.stretch)
		if c.stretch < 0 {
			f.Notef("The scale of %s runs the other way, and has been flipped.", w.label)
		}
		if w.agreement < weakAgreement {
			f.Notef("Do not rely on the movements in %s: its accounts correlate only %.2f with the first run's, so the two may not measure the same thing.", w.label, w.agreement)
		}
	}
}

// partyMovements returns the mean movement of each party's shared accounts.
func (w *wave) partyMovements() (parties []movement, sizes []int) {
	members := map[string][]int{}
	for j, a := range w.accounts {
		members[a.party] = append(members[a.party], j)
	}
	delete(members, "")
	for _, party := range slices.Sorted(maps.Keys(members)) {
		m, draws, share := movement{name: party}, make([]float64, len(w.lines)), 1/float64(len(members[party]))
		for _, j := range members[party] {
			floats.AddScaled(draws, share, w.moves(j))
			m.from += share * w.accounts[j].from
		}
		m.change = stats.OfDraws(draws)
		parties, sizes = append(parties, m), append(sizes, len(members[party]))
	}
	return parties, sizes
}

var movementColumns = slices.Concat(finding.Reals("from", "to"), finding.Interval("change"), finding.Texts("moved"))

func (m movement) row(labels ...any) []any {
	return append(labels, m.from, m.to(), m.change, direction(m.change))
}

func direction(change stats.Estimate) string {
	switch {
	case change.Lo > 0:
		return "right"
	case change.Hi < 0:
		return "left"
	}
	return "no"
}

func tabulateParties(f *finding.Finding, waves []*wave) (byWave [][]movement) {
	t := f.NewTable("parties", "The mean movement of each party's shared accounts", finding.Texts("run", "party"), finding.Counts("accounts"), movementColumns)
	for _, w := range waves {
		parties, sizes := w.partyMovements()
		for i, m := range parties {
			t.Add(m.row(w.label, m.name, sizes[i])...)
		}
		byWave = append(byWave, parties)
	}
	return byWave
}

// clearestFirst orders movements by how far their intervals lie from 0.
func clearestFirst(movements []movement) []movement {
	clearance := func(m movement) float64 { return math.Max(m.change.Lo, -m.change.Hi) }
	return slices.SortedStableFunc(slices.Values(movements), func(a, b movement) int { return cmp.Compare(clearance(b), clearance(a)) })
}

func tabulateAccounts(f *finding.Finding, waves []*wave) {
	t := f.NewTable("accounts", "Accounts, the latest run and the clearest movement first", finding.Texts("run", "account", "party"), movementColumns)
	for _, w := range slices.Backward(waves) {
		for _, m := range clearestFirst(w.accounts) {
			t.Add(m.row(w.label, m.name, m.party)...)
		}
	}
}
