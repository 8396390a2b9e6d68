// Package echo measures how far retweets stay among people on one side.
package echo

import (
	"context"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
)

// Measure reads a table of who retweeted whom. The right side lies above centre.
func Measure(ctx context.Context, run *results.Run, in results.Input, centre float64) (*finding.Finding, error) {
	users, err := run.Users(ctx)
	if err != nil {
		return nil, err
	}
	n := &network{run: run, users: users, centre: centre, mismatch: results.Mismatch{InRun: users.Example()}}
	t := newTally()
	matching := finding.NewMatching(in.Path)
	var columns layout // a preview comes before the first row
	in.Preview = func(header *table.Header, rows [][]string) {
		columns = layoutOf(header)
		users.Prefetch(rows, columns.retweeter)
		users.Prefetch(rows, columns.author)
	}
	digest, err := in.Each(ctx, [][]string{retweeterColumns, authorColumns}, func(r results.Row) error {
		i, err := columns.read(r)
		if err != nil {
			return err
		}
		e, outcome := n.match(i)
		matching.Rows[outcome]++
		if outcome == finding.Matched {
			t.add(n, e, i.topic, i.day)
			n.link(e)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	remedy := n.mismatch.Before("name retweeters and authors as the run names its users and accounts")
	if err := matching.Require(1, remedy); err != nil {
		return nil, err
	}

	f := run.NewFinding("echo", "Echo chambers", true)
	t.tabulate(f)
	f.AddMatching(matching)
	f.Exports = append(n.gephi(ctx), t.heatTable())
	f.Figures = []figure.Figure{t.heatMap(centre)}
	if len(t.byTopic) > 0 {
		f.Figures = append(f.Figures, t.topicFigure())
	}
	if len(t.all.byDay) > 0 {
		f.Figures = append(f.Figures, t.dayFigure())
	}
	f.Notef("The right side lies above %g. An account stands at its φ, and anyone else at their θ. "+
		"random is the share that would stay within a side (or cross) if retweeters and authors "+
		"were paired by chance. polarisation is (within − random) / (1 − random), "+
		"r the correlation of the two positions, and extremity the retweeters' mean distance from the centre.", centre)
	if slices.ContainsFunc(run.Record.Inputs, func(d source.Digest) bool { return d.SHA256 == digest.SHA256 }) {
		f.Notef("The scale was fitted to these same interactions, which overstates how far they stay within a side. " +
			"Fit it to follows to test that.")
	}
	return f, nil
}
