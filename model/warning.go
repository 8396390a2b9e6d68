package model

import "github.com/perch/perch/internal/plain"

// Warning is a reason to doubt a result that is given all the same.
type Warning struct {
	Kind WarningKind `json:"kind"`
	// Text says what is wrong and what to do, in whole sentences.
	Text string `json:"text"`
}

// WarningKind says what a warning is about. Its value is stored in run.json.
type WarningKind string

// The kinds of warning.
const (
	SmallSample       WarningKind = "small_sample"
	Disconnected      WarningKind = "disconnected"
	WeakAnchors       WarningKind = "weak_anchors"
	MissedLimits      WarningKind = "missed_limits"
	Preview           WarningKind = "preview"
	ForeignLikelihood WarningKind = "foreign_likelihood"
	OneSided          WarningKind = "one_sided"
	SecondDimension   WarningKind = "second_dimension"
	Twins             WarningKind = "twins"
	RoughScores       WarningKind = "rough_scores"
	// Inherited marks a warning that came with a saved fit.
	Inherited WarningKind = "inherited"
	// Unclassified marks a warning that was stored as text alone.
	Unclassified WarningKind = "unclassified"
)

// Warnings is a list of warnings, in the order in which they arose.
type Warnings []Warning

// Addf adds a warning.
func (w *Warnings) Addf(kind WarningKind, format string, args ...any) {
	*w = append(*w, Warning{kind, plain.Sprintf(format, args...)})
}

// AddShortfall warns of a stage one that missed its limits.
func (w *Warnings) AddShortfall(shortfall string) {
	w.Addf(MissedLimits, "Stage one missed perch's limits, so users are scored only if stage1.enforce waives them: %s.",
		shortfall)
}

// StrongSecondDimension is the strength, as a share of the scale's own, from which a
// pattern that the fit leaves makes one scale a poor summary.
const StrongSecondDimension = 0.25

// AddSecondDimension warns of such a pattern, if it is strong.
func (w *Warnings) AddSecondDimension(strength float64) {
	if strength >= StrongSecondDimension {
		w.Addf(SecondDimension, "A second dimension is strong: the pattern of follows that the scale leaves "+
			"unexplained is %.0f%% as strong as the one it explains. One scale is a partial summary of these "+
			"accounts; the report of the fit names those at each end. Set scale.dimensions: 2 to fit both.",
			100*strength)
	}
}

// Texts returns what the warnings say. It is never nil, so JSON has a list.
func (w Warnings) Texts() []string {
	texts := make([]string, len(w))
	for i, warning := range w {
		texts[i] = warning.Text
	}
	return texts
}
