package report

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/analyze/adequacy"
	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/model"
)

func checksSection(run *results.Run) *finding.Finding {
	checks := run.Checks
	s := section("checks", "Fit to the follows")
	switch {
	case run.Fit.InPlane():
		s.Notef("Follower counts are checked for fits in one dimension only. “perch compare” shows whether this fit " +
			"predicts new users' follows better than such a one.")
		return s
	case !adequacy.Applies(run.Fit):
		s.Notef("Follower counts and a second dimension are checked for the published likelihood only, " +
			"and this fit has another.")
		return s
	case run.Record.StageOne == nil:
		s.Notef("This folder was scored against a fit made elsewhere. It lacks that fit's sample, " +
			"so it cannot check follower counts or a second dimension.")
		return s
	case checks == nil || len(checks.Accounts) == 0:
		s.Notef("The fit has not been checked against its sample. Run the job again, which reuses the fit.")
		return s
	}
	byLoading := slices.SortedStableFunc(slices.Values(checks.Accounts), func(a, b adequacy.Account) int {
		return cmp.Compare(a.Loading, b.Loading)
	})
	s.Notef("The strongest pattern that the fit leaves in the follows of %d sampled users is %.0f%% as strong as the "+
		"one that the scale explains. Follows that the model itself generates give about 0%%, and perch warns from "+
		"%.0f%%.", checks.Users, 100*checks.SecondDimension, 100*model.StrongSecondDimension)
	if checks.SecondDimension >= model.StrongSecondDimension {
		var low, high []string
		for i := range min(4, len(byLoading)/2) {
			low = append(low, byLoading[i].Name)
			high = append(high, byLoading[len(byLoading)-1-i].Name)
		}
		s.Notef("At one end of that pattern stand %s; at the other, %s.", some(low), some(high))
	}

	totals := figure.Layer{Mark: figure.Dots, Ink: figure.Black, Size: 1.3}
	thirds := []figure.Layer{
		{Mark: figure.Dots, Size: 1.1, Ink: figure.Blue, Label: "Left third of users"},
		{Mark: figure.Dots, Size: 1.1, Ink: figure.Grey, Label: "Middle third"},
		{Mark: figure.Dots, Size: 1.1, Ink: figure.Vermilion, Label: "Right third"},
	}
	for _, a := range checks.Accounts {
		totals.Add(figure.Point{X: floats.Sum(a.Predicted[:]) + 1, Y: floats.Sum(a.Observed[:]) + 1, Text: a.Name})
		for third := range thirds {
			thirds[third].Add(figure.Point{X: a.Predicted[third] + 1, Y: a.Observed[third] + 1, Text: a.Name})
		}
	}
	panel := func(title string, layers ...figure.Layer) figure.Panel {
		return figure.Panel{
			Title: title, Square: true, Layers: append(layers, figure.Layer{Mark: figure.Diagonal}),
			X: figure.Axis{Label: "Predicted followers + 1", Scale: figure.Log},
			Y: figure.Axis{Label: "Observed followers + 1", Scale: figure.Log},
		}
	}
	s.Figures = []figure.Figure{{
		Name: "followers", Panels: []figure.Panel{panel("In all", totals), panel("By the users' position", thirds...)},
		SharedAxes: true,
		Caption: "Each account's followers among the sampled users, against the model's prediction. " +
			"Any working fit comes close to the totals. " +
			"The counts within each third of the users test the shape of the follow curves.",
	}}
	return s
}
