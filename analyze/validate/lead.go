package validate

import (
	"math"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/plain"
)

// Lead returns the main result of a validation in words, or "" for a finding of another kind.
func Lead(f *finding.Finding) string {
	if !strings.HasPrefix(f.Name, namePrefix) || len(f.Notes) == 0 {
		return ""
	}
	return f.Notes[0]
}

// lead puts a finding's main result before its other notes.
func lead(f *finding.Finding, format string, args ...any) {
	f.Notes = slices.Insert(f.Notes, 0, plain.Sprintf(format, args...))
}

// inWords writes an estimate for a sentence.
func inWords(e stats.Estimate) string {
	switch {
	case math.IsNaN(e.Value):
		return "undefined"
	case math.IsNaN(e.Lo):
		return plain.Signed(e.Value, 2)
	}
	return plain.Sprintf("%s (95%% interval %s to %s)",
		plain.Signed(e.Value, 2), plain.Signed(e.Lo, 2), plain.Signed(e.Hi, 2))
}
