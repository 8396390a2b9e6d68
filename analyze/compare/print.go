package compare

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/perch/perch/internal/plain"
)

// Print writes the comparison as tables for a person.
func Print(out io.Writer, runs []Run) error {
	var text strings.Builder
	text.WriteString("run\tmodel\tstatus\tgamma\tmax R-hat\tmin ESS\tdivergences\tseconds\n")
	for _, run := range runs {
		name := cmp.Or(run.Model, "-")
		chains := "-\t-\t-"
		if d := run.Diagnostics; d != nil {
			chains = fmt.Sprintf("%.3f\t%.0f\t%d", d.MaxRhat, math.Floor(d.MinBulkESS), d.Divergences)
		}
		if run.Approximate {
			name += " (approximate)"
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%.3f\t%s\t%.1f\n", run.Dir, name, run.Status, run.Gamma, chains, run.Seconds)
	}
	fmt.Fprintf(&text, "\nagainst %s\taccounts\tr(phi)\tslope\tsd ratio\tusers\tr(theta)\tslope\n", runs[0].Dir)
	for _, run := range runs[1:] {
		sdRatio := "-"
		if run.Phi != nil && run.Phi.SDRatio > 0 {
			sdRatio = fmt.Sprintf("%.2f", run.Phi.SDRatio)
		}
		fmt.Fprintf(&text, "%s\t%s\t%s\t%s\n", run.Dir, run.Phi.cells(), sdRatio, run.Theta.cells())
	}
	for _, run := range runs[1:] {
		if len(run.Movers) > 0 {
			fmt.Fprintf(&text, "\nlargest movers\t%s\t%s, rescaled\tchange\n", runs[0].Dir, run.Dir)
		}
		for _, m := range run.Movers {
			if m.Placed {
				m.Account += " (placed)"
			}
			fmt.Fprintf(&text, "%s\t%+.3f\t%+.3f\t%+.3f\n", m.Account, m.From, m.To, m.To-m.From)
		}
	}
	if runs[0].Prediction != nil {
		writeRanking(&text, runs)
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(aligned, plain.Text(text.String())); err != nil {
		return err
	}
	return aligned.Flush()
}

// writeRanking lists the runs from the best on, and says whether to choose that one.
func writeRanking(text *strings.Builder, runs []Run) {
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b Run) int { return cmp.Compare(b.ELPD, a.ELPD) })
	var tied []string
	text.WriteString("\nprediction\telpd\telpd_diff\tse_diff\tverdict\n")
	for _, run := range runs {
		fmt.Fprintf(text, "%s\t%.1f\t%.1f\t%.1f\t%s\n", run.Dir, run.ELPD, run.Diff, run.SEDiff, run.Verdict)
		if run.Verdict == Tied {
			tied = append(tied, run.Dir)
		}
	}
	best := runs[0]
	text.WriteString(plain.Sprintf("\nThe test is which of %d accounts %d users follow, given how many. ",
		best.Accounts, best.Users))
	if best.Scaled {
		text.WriteString("They were in no stage one.\nThey did shape the scale, which the verdict allows for. " +
			"With sample.holdout, heavy followers and placed accounts are tested too.\n")
	} else {
		text.WriteString("No fit saw them.\n")
	}
	if len(tied) > 0 {
		fmt.Fprintf(text, "The difference between %s is too small to choose on.\n", strings.Join(tied, " and "))
	} else {
		fmt.Fprintf(text, "%s predicts best, by more than chance and the seeds explain.\n", best.Dir)
	}
	for _, run := range runs {
		if run.Diagnostics != nil && !run.Diagnostics.Converged {
			fmt.Fprintf(text, "The fit in %s did not converge, so its rank says little of its model.\n", run.Dir)
		}
	}
}

func (a *Agreement) cells() string {
	if a == nil {
		return "-\t-\t-"
	}
	return fmt.Sprintf("%d\t%.5f\t%.3f", a.N, a.R, a.Slope)
}
