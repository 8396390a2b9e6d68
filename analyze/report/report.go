// Package report builds a run's report.html from its folder alone: one file that
// needs no network, and names no ordinary user.
package report

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/perch/perch/analyze/adequacy"
	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/runfolder"
)

// Report is all that the page shows.
type Report struct {
	Summary string
	Verdict verdict
	// Scale comes before the table of accounts, and Sections after it.
	Scale    *finding.Finding
	Accounts *finding.Table
	Sections []*finding.Finding
	Methods  *finding.Finding
}

// Build reads a run's users, once, and its saved analyses.
func Build(ctx context.Context, run *results.Run) (*Report, error) {
	checks, err := ReadChecks(run.Dir, run.Record)
	if err != nil {
		return nil, err
	}
	findings, stale, err := finding.Load(run.Dir, run.Record)
	if err != nil {
		return nil, err
	}
	users, err := usersSection(ctx, run)
	if err != nil {
		return nil, err
	}
	settings, size := readSettings(run.Record), run.Record.Data
	r := &Report{
		Summary:  finding.Sprintf("%d users, %d accounts and %d follows on one left–right scale", size.Users, size.Accounts, size.Follows),
		Verdict:  judge(run, settings, checks),
		Scale:    scaleSection(run),
		Accounts: accountTable(run),
		Sections: slices.Concat([]*finding.Finding{users, curvesSection(run), chainsSection(run), checksSection(run, checks)}, findings),
		Methods:  methodsSection(run, settings),
	}
	for _, f := range stale {
		r.Verdict.Notes = append(r.Verdict.Notes, "“"+f.Title+"” was computed from earlier scores, and is left out. Run its command again.")
	}
	return r, nil
}

// ReadChecks returns the checks of a folder's fit, or nil if it has none.
func ReadChecks(dir string, record *runfolder.Record) (*adequacy.Checks, error) {
	checks := &adequacy.Checks{}
	switch err := runfolder.ReadJSON(dir, runfolder.ChecksFile, checks); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case checks.FitHash != record.FitHash:
		return nil, nil
	}
	return checks, nil
}

// Figures returns the report's figures, in order.
func (r *Report) Figures() []figure.Figure {
	figures := slices.Clone(r.Scale.Figures)
	for _, section := range r.Sections {
		figures = append(figures, section.Figures...)
	}
	return figures
}

func section(name, title string) *finding.Finding { return &finding.Finding{Name: name, Title: title} }
