package figure

import (
	"cmp"
	"maps"
	"slices"

	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/model"
)

// partyInks go to the parties in order of size. The first six are Okabe and Ito's.
var partyInks = []Ink{
	Blue, Vermilion, Green, Purple, Orange, Sky, 0x332288, 0x882255, 0x999933, 0x8C510A,
	0xAA44DD, 0x117733, 0xEE3377, 0x44AA99, 0x223344, 0xCCBB44,
}

// Parties gives each party one colour, for every figure of a run.
type Parties struct {
	// Names lists the parties from left to right, by their medians.
	Names []string
	inks  map[string]Ink
}

// NewParties colours the parties of some accounts that have positions. Of the two largest,
// that on the left is blue. Those beyond the sixteenth are grey.
func NewParties(accounts []model.AccountEstimate) Parties {
	phis := map[string][]float64{}
	for _, a := range accounts {
		phis[a.Party] = append(phis[a.Party], a.Phi)
	}
	delete(phis, "")
	medians := map[string]float64{}
	for party := range phis {
		medians[party] = stats.Middle(phis[party])
	}
	byMedian := func(a, b string) int { return cmp.Compare(medians[a], medians[b]) }
	names := slices.SortedFunc(maps.Keys(phis), func(a, b string) int {
		return cmp.Or(len(phis[b])-len(phis[a]), cmp.Compare(a, b))
	})
	slices.SortStableFunc(names[:min(len(names), 2)], byMedian)
	inks := map[string]Ink{}
	for i := range min(len(names), len(partyInks)) {
		inks[names[i]] = partyInks[i]
	}
	slices.SortStableFunc(names, byMedian)
	return Parties{names, inks}
}

// Has reports whether a party has a colour of its own.
func (p Parties) Has(party string) bool { return p.inks[party] != 0 }

// Ink returns a party's colour.
func (p Parties) Ink(party string) Ink { return cmp.Or(p.inks[party], Grey) }

// Key returns the legend for the dots of some accounts, as layers with no points. They go
// first in a figure's first panel, so that the legend runs from left to right.
func (p Parties) Key(accounts []model.AccountEstimate) (key []Layer) {
	for _, party := range p.Names {
		isMember := func(a model.AccountEstimate) bool { return a.Party == party }
		if p.Has(party) && slices.ContainsFunc(accounts, isMember) {
			key = append(key, p.layer(party, 0))
		}
	}
	isGrey := func(a model.AccountEstimate) bool { return !p.Has(a.Party) }
	if len(key) > 0 && slices.ContainsFunc(accounts, isGrey) {
		key = append(key, Layer{Mark: Dots, Ink: Grey, Label: "Other or no party"})
	}
	if slices.ContainsFunc(accounts, model.AccountEstimate.IsPlaced) {
		key = append(key, Layer{Mark: Dots, Ink: Black, Label: "Placed", Ring: true})
	}
	return key
}

// Dots returns a layer of dots of some size for each party of the accounts. at gives the
// point of account i, which is drawn as a ring if the account was placed.
func (p Parties) Dots(accounts []model.AccountEstimate, size float64, at func(i int) Point) (layers []Layer) {
	layerOf := map[string]int{}
	for i, a := range accounts {
		if _, seen := layerOf[a.Party]; !seen {
			layerOf[a.Party] = len(layers)
			layers = append(layers, p.layer(a.Party, size))
		}
		point := at(i)
		point.Ring = a.IsPlaced()
		layers[layerOf[a.Party]].Add(point)
	}
	return layers
}

func (p Parties) layer(party string, size float64) Layer {
	layer := Layer{Mark: Dots, Ink: p.Ink(party), Size: size}
	if p.Has(party) {
		layer.Label = party
	}
	return layer
}
