package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/analyze/stats"
	"github.com/perch/perch/model"
)

const tileSide, tilesASide = 0.125, 64

// tiling counts the users in each square of the plane. Those beyond it count at its edge.
type tiling [2 * tilesASide][2 * tilesASide]float64

func tileOf(x float64) int {
	return tilesASide + int(min(max(math.Floor(x/tileSide), -tilesASide), tilesASide-1))
}

func (t *tiling) add(x, y float64) { t[tileOf(x)][tileOf(y)]++ }

// blurred returns the counts under a Gaussian kernel along the first axis, with the axes swapped.
func (t *tiling) blurred() *tiling {
	const bandwidth = 0.18
	out := &tiling{}
	for from := range t {
		for to := range t {
			z := float64(to-from) * tileSide / bandwidth
			weight := math.Exp(-z * z / 2)
			for y, n := range t[from] {
				out[y][to] += weight * n
			}
		}
	}
	return out
}

// regions shades the densest parts of the plane within a window, which hold 50%, 80% and 95% of
// the users.
func (t *tiling) regions(x, y figure.Axis) []figure.Layer {
	type tile struct {
		figure.Point
		density float64
	}
	var tiles []tile
	total := 0.0
	for i, column := range t.blurred().blurred() {
		total += floats.Sum(column[:])
		for j, density := range column {
			corner := figure.Point{X: float64(i-tilesASide) * tileSide, Y: float64(j-tilesASide) * tileSide}
			tiles = append(tiles, tile{corner, density})
		}
	}
	slices.SortStableFunc(tiles, func(a, b tile) int { return cmp.Compare(b.density, a.density) })
	var layers []figure.Layer
	held := 0.0
	for _, region := range []struct {
		share float64
		ink   figure.Ink
	}{{0.5, 0xD4D4D4}, {0.8, 0xE4E4E4}, {0.95, 0xF3F3F3}} {
		layer := figure.Layer{Mark: figure.Tiles, Ink: region.ink, Size: tileSide}
		for ; held < region.share*total; tiles = tiles[1:] {
			held += tiles[0].density
			if p := tiles[0].Point; p.X >= x.Min && p.X+tileSide <= x.Max && p.Y >= y.Min && p.Y+tileSide <= y.Max {
				layer.Add(p)
			}
		}
		layers = append(layers, layer)
	}
	return layers
}

// mapFigure draws the accounts in the plane, over the users.
func mapFigure(run *results.Run, parties figure.Parties, users *Census) figure.Figure {
	accounts := run.Fitted()
	x, y := mapAxes(accounts)
	panel := figure.Panel{X: x, Y: y, Square: true, Side: 400}
	f := figure.Figure{
		Name:    "map",
		Caption: "The accounts in the plane, with 95% intervals on each axis. A party's name stands at its median.",
	}
	if users.scored() > 0 {
		panel.Layers = users.tiles.regions(x, y)
		f.Caption += " From dark to light, the grey holds 50%, 80% and 95% of the users' posterior means."
	}
	// In the place of dots, notches draw the second axis's intervals.
	intervals := parties.Dots(accounts, 0.4, func(i int) figure.Point {
		a := accounts[i]
		return figure.Point{X: a.Phi, Y: a.Phi2, Lo: a.Phi2Lo, Hi: a.Phi2Hi}
	})
	for i := range intervals {
		intervals[i].Mark, intervals[i].Label = figure.Notches, ""
	}
	dots := accountDots(run, parties, accounts, 1.5, func(i int) float64 { return accounts[i].Phi2 })
	panel.Layers = slices.Concat(panel.Layers, parties.Key(accounts), intervals, dots, partyLabels(accounts, parties))
	f.Panels = []figure.Panel{panel}
	return f
}

// mapAxes returns two axes of one length, so that distances are true. They hold every account,
// and two sds of the users.
func mapAxes(accounts []model.AccountEstimate) (x, y figure.Axis) {
	const users, margin = 2, 0.2
	x, y = figure.Axis{Min: -users, Max: users}, figure.Axis{Min: -users, Max: users}
	for _, a := range accounts {
		x.Min, x.Max = min(x.Min, a.PhiLo), max(x.Max, a.PhiHi)
		y.Min, y.Max = min(y.Min, a.Phi2Lo), max(y.Max, a.Phi2Hi)
	}
	half := max(x.Max-x.Min, y.Max-y.Min)/2 + margin
	centred := func(a figure.Axis, label string) figure.Axis {
		return figure.Axis{Label: label, Min: (a.Min+a.Max)/2 - half, Max: (a.Min+a.Max)/2 + half}
	}
	return centred(x, accountAxis), centred(y, "Second axis (φ₂)")
}

// partyLabels names each party of some size at its median.
func partyLabels(accounts []model.AccountEstimate, parties figure.Parties) []figure.Layer {
	const fewestAccounts = 5
	labels := figure.Layer{Mark: figure.Captions}
	for _, g := range groupBy(accounts, len(accounts), partyOf) {
		var seconds []float64
		for _, a := range g.accounts {
			seconds = append(seconds, a.Phi2)
		}
		if parties.Has(g.name) && len(seconds) >= fewestAccounts {
			labels.Add(figure.Point{X: g.median(), Y: stats.Middle(seconds), Text: g.name})
		}
	}
	return []figure.Layer{labels}
}
