package report

import (
	"slices"
	"strings"

	"github.com/perch/perch/internal/plain"
)

// paragraph gathers sentences.
type paragraph []string

func (p *paragraph) say(format string, args ...any) { *p = append(*p, plain.Sprintf(format, args...)) }

// String joins the sentences.
func (p paragraph) String() string { return strings.Join(p, " ") }

// series writes a list as "a, b and c".
func series(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}

// some lists the first few names, and counts the rest.
func some(names []string) string {
	const most = 6
	if len(names) > most {
		names = append(slices.Clone(names[:most]), plain.Sprintf("%d more", len(names)-most))
	}
	return series(names)
}

// percent writes a share, rounded down so that 100% means all.
func percent(share float64) string {
	const tolerance = 1e-9 // for a share that is a whole number of thousandths
	return strings.Replace(plain.Sprintf("%.1f%%", float64(int(1000*share+tolerance))/10), ".0%", "%", 1)
}
