package validate

import (
	"context"
	"strings"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// Parties says how to read a column of party registration.
type Parties struct {
	Column string
	// Left and Right hold each side's labels, in any letter case.
	Left, Right []string
	// Centre is the θ above which a user is predicted to be on the right.
	Centre float64
}

type side int8

const (
	left  side = -1
	right side = 1
)

const neitherSide finding.Outcome = "party is on neither side"

// reader returns the function that finds a row's side.
func (p Parties) reader() func(results.Row) (side, finding.Outcome, error) {
	key := table.Key(p.Column)
	sides := map[string]side{}
	for _, label := range p.Left {
		sides[strings.ToLower(label)] = left
	}
	for _, label := range p.Right {
		sides[strings.ToLower(label)] = right
	}
	return func(r results.Row) (side, finding.Outcome, error) {
		label := r.Text(key)
		if label == "" {
			return 0, finding.NoValue, nil
		}
		if s, ok := sides[strings.ToLower(label)]; ok {
			return s, finding.Matched, nil
		}
		return 0, neitherSide, nil
	}
}

// Check refuses a label that is on both sides.
func (p Parties) Check() error {
	for _, l := range p.Left {
		for _, r := range p.Right {
			if strings.EqualFold(l, r) {
				return fault.Inputf("the party %q is on both sides; give --left and --right, and keep it in one", l)
			}
		}
	}
	return nil
}

const partyRemedy = results.UserRemedy + ", and each side's party labels with --left and --right"

// UserParties measures how well θ predicts party registration.
func UserParties(ctx context.Context, run *results.Run, in results.Input, parties Parties) (*finding.Finding, error) {
	labelled, err := results.ReadLabels(ctx, run, in, [][]string{{parties.Column}}, parties.reader())
	if err != nil {
		return nil, err
	}
	if err := labelled.Require(1, partyRemedy); err != nil {
		return nil, err
	}
	title := "Users against party registration (" + parties.Column + ")"
	f := run.NewFinding(findingName("party", parties.Column), title, true)
	classify(f, labelled, parties.Centre)
	f.AddMatching(labelled.Matching)
	return f, nil
}

// classify adds the accuracy and the AUC in each band of follows.
func classify(f *finding.Finding, labelled *results.Labels[side], centre float64) {
	t := f.NewTable("accuracy", "Predicting the party from θ, by number of follows",
		finding.Texts("follows"), finding.Counts("n", "left", "right"),
		finding.Interval("accuracy"), finding.Reals("majority"), finding.Interval("auc"))
	accuracies := figure.Layer{Mark: figure.Dots, Ink: figure.Blue, Label: "Accuracy", Size: 2.2}
	aucs := figure.Layer{Mark: figure.Dots, Ink: figure.Orange, Label: "AUC", Size: 2.2}
	var rows []string
	onLeft, onRight := bySide(labelled)
	lefts, rights := make([]float64, 0, len(onLeft)), make([]float64, 0, len(onRight)) // the bands share them
	for i, b := range bands {
		lefts = onLeft.appendThetas(lefts[:0], b)
		rights = onRight.appendThetas(rights[:0], b)
		correct := countUpTo(lefts, centre) + len(rights) - countUpTo(rights, centre)
		n := len(lefts) + len(rights)
		if n == 0 {
			continue
		}
		accuracy := stats.Share(correct, n)
		majority := float64(max(len(lefts), len(rights))) / float64(n)
		auc := stats.AUC(lefts, rights)
		t.Add(b.name, n, len(lefts), len(rights), accuracy, majority, auc)
		if i == 0 {
			lead(f, "Position predicts the party correctly for %.1f%% of %s, where guessing the larger "+
				"party does for %.1f%%. The AUC is %s.",
				100*accuracy.Value, plain.Count(n, "user"), 100*majority, inWords(auc))
		}
		if b.plotted {
			row := float64(len(rows))
			accuracies.Add(estimatePoint(accuracy, row-0.15))
			aucs.Add(estimatePoint(auc, row+0.15))
			rows = append(rows, plain.Sprintf("%s (n = %d)", b.name, n))
		}
	}
	f.Notef("A user is predicted to be on the right if θ is above %g. "+
		"Zero is the average of the users who define the scale, which need not be the political centre; "+
		"AUC needs no such cut. Majority is the accuracy of always guessing the larger party. "+
		"Intervals are Wilson's and DeLong's, at 95%%.", centre)
	f.Figures = append(f.Figures, figure.Figure{
		Name:    f.Name,
		Caption: "How well position predicts registered party, with 95% intervals. Tossing a coin scores 0.5.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Accuracy or AUC"},
			Y:      figure.Axis{Label: "Follows", Rows: rows},
			Height: float64(24 * max(len(rows), 2)),
			Layers: []figure.Layer{figure.Guide(0.5), accuracies, aucs},
		}},
	})
}
