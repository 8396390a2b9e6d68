// Package report builds a run's report.html from its folder alone: one file that
// needs no network, and names no ordinary user.
package report

import (
	"context"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
)

// Report is all that the page shows, in its order.
type Report struct {
	Overview overview
	Verdict  verdict
	Scale    *finding.Finding
	Accounts accountList
	Sections []*finding.Finding
	Methods  methods
}

// Build reads a run's saved analyses, and its users if their census is nil.
func Build(ctx context.Context, run *results.Run, users *Census) (*Report, error) {
	findings, stale, err := finding.Load(run.Dir, run.Record)
	if err != nil {
		return nil, err
	}
	if users == nil {
		users, err = readCensus(ctx, run)
		if err != nil {
			return nil, err
		}
	}
	parties := figure.NewParties(run.Fitted())
	return &Report{
		Overview: summarise(run, users.scored(), findings),
		Verdict:  judge(run, findings, stale),
		Scale:    scaleSection(run, parties, users),
		Accounts: listAccounts(run, parties),
		Sections: slices.Concat([]*finding.Finding{users.section(run)}, findings,
			[]*finding.Finding{curvesSection(run), checksSection(run), chainsSection(run)}),
		Methods: describeMethods(run, users.scored()),
	}, nil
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
