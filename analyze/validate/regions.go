package validate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// placeColumns name a place, the smallest first.
var placeColumns = []string{"city", "county", "district", "state", "region", "place", "country"}

const notSurveyed finding.Outcome = "the place is not in the survey"

// Survey is a table of opinion by place.
type Survey struct {
	results.Input
	// Opinion names its column. If it is "", the survey must have one named
	// opinion, or only one that is not a place.
	Opinion string
	// MinUsers is the fewest users for whom a place's median is given.
	MinUsers int
}

type place struct {
	// cells holds the survey's name for the place under each of its place columns.
	cells   map[string]string
	name    string
	opinion float64
	thetas  []float64
	median  stats.Estimate
}

// gazetteer finds the survey's places.
type gazetteer struct {
	Survey
	*finding.Matching
	places []place
	// surveyColumns and userColumns are the two files' columns that name a place.
	surveyColumns, userColumns []string
	// byKey indexes places by folded name. It is built at the first user's row.
	byKey map[string]int32
	// unsurveyed is a place of a user that the survey lacks.
	unsurveyed string
}

// Regions sets the median θ of each place beside its opinion in a survey.
func Regions(ctx context.Context, run *results.Run, in results.Input, survey Survey) (*finding.Finding, error) {
	g := &gazetteer{Survey: survey, Matching: finding.NewMatching(survey.Path)}
	needs := [][]string{placeColumns}
	if survey.Opinion != "" {
		needs = append(needs, []string{survey.Opinion})
	}
	survey.Kept = true
	if _, err := survey.Each(ctx, needs, g.add); err != nil {
		return nil, err
	}
	if len(g.places) == 0 {
		return nil, fault.Inputf("%s has no row with a place and an opinion; add them below its header", survey.Path)
	}
	located, err := results.ReadLabels(ctx, run, in, [][]string{placeColumns}, g.find)
	if err != nil {
		return nil, err
	}
	if err := located.Require(1, results.UserRemedy+", and places as the survey does"+g.examples()); err != nil {
		return nil, err
	}
	for user, i := range located.ByUser() {
		g.places[i].thetas = append(g.places[i].thetas, float64(located.Users.Scores[user].Theta))
	}
	var places []place
	for _, i := range g.byKey {
		if p := g.places[i]; len(p.thetas) < survey.MinUsers {
			g.Rows[finding.Outcome(plain.Sprintf("has fewer than %d users", survey.MinUsers))]++
		} else {
			p.median = stats.Median(p.thetas)
			places = append(places, p)
		}
	}
	g.Rows[finding.Matched] = len(places)
	if err := g.Require(1, "write places alike in both files, or lower --min-users"); err != nil {
		return nil, err
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.median.Value, b.median.Value), cmp.Compare(a.name, b.name))
	})
	f := run.NewFinding(findingName("regions", g.Opinion), "Places against "+g.Opinion, true)
	comparePlaces(f, places, g.Opinion)
	f.AddMatching(located.Matching, g.Matching)
	return f, nil
}

// add reads a row of the survey.
func (g *gazetteer) add(r results.Row) error {
	if g.surveyColumns == nil {
		g.surveyColumns = columnsIn(r, placeColumns)
	}
	if g.Opinion == "" && r.Has("opinion") {
		g.Opinion = "opinion"
	}
	if g.Opinion == "" {
		others := slices.DeleteFunc(slices.Clone(r.Keys), func(key string) bool {
			isPlace := func(place string) bool { return r.Column(place) == r.Column(key) }
			return key == "" || slices.ContainsFunc(g.surveyColumns, isPlace)
		})
		if len(others) != 1 {
			return r.Errorf("say which column holds the opinion with --opinion; the columns are %s",
				strings.Join(r.Keys, ", "))
		}
		g.Opinion = others[0]
	}
	opinion, err := r.Number(table.Key(g.Opinion))
	p := place{cells: map[string]string{}, opinion: opinion}
	for _, column := range g.surveyColumns {
		p.cells[column] = r.Text(column)
	}
	if math.IsNaN(opinion) || p.cells[g.surveyColumns[0]] == "" {
		g.Rows[finding.NoValue]++
	} else {
		g.places = append(g.places, p)
	}
	return err
}

// columnsIn returns those of the keys that a row's file has.
func columnsIn(r results.Row, keys []string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !r.Has(key) })
}

// index keys the places on the columns that both files have, so that a state tells
// two cities of one name apart. If they share none, it takes each file's smallest.
func (g *gazetteer) index(users results.Row) error {
	keyColumns := columnsIn(users, g.surveyColumns)
	g.userColumns = keyColumns
	if len(keyColumns) == 0 {
		keyColumns = g.surveyColumns[:1]
		g.userColumns = columnsIn(users, placeColumns)[:1]
	}
	g.byKey = map[string]int32{}
	for i := range g.places {
		p := &g.places[i]
		var names []string
		for _, column := range keyColumns {
			names = append(names, p.cells[column])
		}
		p.name = strings.Join(names, ", ")
		other, taken := g.byKey[fold(p.name)]
		switch {
		case !taken:
			g.byKey[fold(p.name)] = int32(i)
		case g.places[other].opinion == p.opinion:
			g.Rows[finding.Repeated]++
		default:
			return fault.Inputf("%s gives %s two opinions; keep one row, "+
				"or give both files a column state that tells the places apart", g.Input.Path, p.name)
		}
	}
	return nil
}

// find returns the index of the place in a user's row.
func (g *gazetteer) find(r results.Row) (int32, finding.Outcome, error) {
	if g.byKey == nil {
		if err := g.index(r); err != nil {
			return 0, finding.NoValue, err
		}
	}
	key := ""
	for _, column := range g.userColumns {
		key += fold(r.Text(column))
	}
	if i, ok := g.byKey[key]; ok {
		return i, finding.Matched, nil
	}
	if key == "" {
		return 0, finding.NoValue, nil
	}
	if g.unsurveyed == "" {
		g.unsurveyed = r.Text(g.userColumns...)
	}
	return 0, notSurveyed, nil
}

// examples shows a place from each file, if any failed to match.
func (g *gazetteer) examples() string {
	if g.unsurveyed == "" {
		return ""
	}
	return fmt.Sprintf(" (it has %.60q, and the survey has %.60q)", g.unsurveyed, g.places[0].name)
}

func comparePlaces(f *finding.Finding, places []place, opinion string) {
	overall := f.NewTable("correlations", "Correlation of the places' median θ with opinion",
		finding.Counts("places"), finding.Interval("r"))
	t := f.NewTable("places", "The median user of each place",
		finding.Texts("place"), finding.Counts("users"), finding.Interval("median"), finding.Reals("opinion"))
	var medians, opinions []float64
	dots := figure.Layer{Mark: figure.Dots, Ink: figure.Blue}
	for _, p := range places {
		t.Add(p.name, len(p.thetas), p.median, p.opinion)
		medians = append(medians, p.median.Value)
		opinions = append(opinions, p.opinion)
		point := estimatePoint(p.median, p.opinion)
		point.Text = p.name
		dots.Add(point)
	}
	labels := figure.Layer{Mark: figure.Labels, Points: dots.Points}
	r := stats.Correlation(medians, opinions)
	overall.Add(len(places), r)
	lead(f, "Among %d places, the correlation of the median user's position with %s is %s.",
		len(places), opinion, inWords(r))
	f.Notef("A median's 95%% interval treats the place's users as a random sample of the people who follow " +
		"these accounts there, who are not its voters. Each place counts once in r, whatever its size.")
	intercept, slope := stat.LinearRegression(medians, opinions, nil, false)
	f.Figures = append(f.Figures, figure.Figure{
		Name: f.Name,
		Caption: "The median user of each place, with a 95% interval, against " + opinion +
			". Places are named where there is room.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Median position (θ)"},
			Y:      figure.Axis{Label: figure.Naming("", opinion)},
			Height: 230,
			Layers: []figure.Layer{fittedLine(intercept, slope, medians), dots, labels},
		}},
	})
}
