// Package summary tells a person at a terminal what a run folder holds.
package summary

import (
	"cmp"
	"io"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// Write sums up a run that has ended.
func Write(out io.Writer, run *results.Run) error {
	r, s := run.Record, &plain.Lines{}
	s.Add("Read", "%d users, %d accounts, %d follows", r.Data.Users, r.Data.Accounts, r.Data.Follows)
	for _, reason := range slices.Sorted(maps.Keys(r.Dropped)) {
		s.Add("", "%d %s", r.Dropped[reason], reason.Describe())
	}
	if r.StageOne != nil {
		addStageOne(s, r.StageOne)
	}
	addScale(s, run)
	if r.Scale != nil && run.Fit.Mismatch == "" {
		s.Add("", "zero and the unit are the mean and sd of %d users (scale.users: %s)", r.Scale.Users, run.Fit.Scale)
	}
	if placed := run.CountPlaced(); placed > 0 {
		s.Add("Placed", "%d of the other accounts, which did not shape the scale", placed)
	}
	files := []string{runfolder.ReportFile, runfolder.AccountsFile}
	if r.Status == runfolder.Scored {
		addStageTwo(s, r.StageTwo)
		files = append(files, runfolder.UsersFile(r.StageTwo.Format))
		if r.StageTwo.DrawsHash != "" {
			files = append(files, runfolder.DrawsFile(r.StageTwo.Format))
		}
	}
	s.Add("Results", "%s: %s", run.Dir, strings.Join(files, ", "))
	for _, warning := range r.Warnings() {
		s.Add("Warning", "%s", warning.Text)
	}
	return s.Print(out)
}

func addStageOne(s *plain.Lines, one *runfolder.StageOne) {
	s.Add("Stage one", "%s model on %d users and %d accounts",
		filepath.Base(one.Model), one.Sample.Users, one.Sample.Accounts)
	if one.MinFollows > 1 {
		s.Add("", "the sample's threshold is %d follows", one.MinFollows)
	}
	if d := one.Diagnostics; d != nil && d.MinBulkESS > 0 { // 0 marks chains that are stuck
		s.Add("", "%s of %d draws: R-hat at most %.3f, bulk ESS at least %.0f, %d divergences",
			plain.Count(d.Chains, "chain"), d.Draws, d.MaxRhat, math.Floor(d.MinBulkESS), d.Divergences)
	}
}

func addStageTwo(s *plain.Lines, two *runfolder.StageTwo) {
	scored := two.Data.Users - two.Statuses[model.NoFittedAccount]
	percent := float64(1000*scored/two.Data.Users) / 10 // rounded down, so that 100 means everybody
	s.Add("Stage two", "%d users scored by %s, %.1f%% of the file's", scored, two.Method, percent)
	for _, status := range slices.Sorted(maps.Keys(two.Statuses)) {
		if status != model.OK {
			s.Add("", "%s with the status %s", plain.Count(two.Statuses[status], "user"), status)
		}
	}
}

// addScale shows the ends of the scale, and where the largest parties stand on it.
func addScale(s *plain.Lines, run *results.Run) {
	const mostParties = 10
	byPosition := func(a, b model.AccountEstimate) int { return cmp.Compare(a.Phi, b.Phi) }
	first, last := slices.MinFunc(run.Defining(), byPosition), slices.MaxFunc(run.Defining(), byPosition)
	s.Add("Scale", "from %s (%+.2f) to %s (%+.2f)", first.Account, first.Phi, last.Account, last.Phi)

	phis := map[string][]float64{}
	for _, a := range run.Fitted() {
		phis[a.Party] = append(phis[a.Party], a.Phi)
	}
	delete(phis, "")
	parties := slices.SortedFunc(maps.Keys(phis), func(a, b string) int {
		return cmp.Or(len(phis[b])-len(phis[a]), cmp.Compare(a, b))
	})
	parties = parties[:min(len(parties), mostParties)]
	median := func(party string) float64 { return stats.Middle(phis[party]) }
	slices.SortStableFunc(parties, func(a, b string) int { return cmp.Compare(median(a), median(b)) })
	for i, party := range parties {
		parties[i] = plain.Sprintf("%s %+.2f", party, median(party))
	}
	if len(parties) > 0 {
		s.Add("", "party medians: %s", strings.Join(parties, ", "))
	}
}
