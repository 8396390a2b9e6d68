package echo

import (
	"maps"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/table"
)

// shades darken as a tile's share of the interactions reaches each bound.
var shades = []struct {
	least float64
	label string
	ink   figure.Ink
}{
	{0, "under 0.03%", 0xE8F0F8}, {0.0003, "0.03–0.1%", 0xC3D9EC}, {0.001, "0.1–0.3%", 0x8DB9DC},
	{0.003, "0.3–1%", 0x4A90C4}, {0.01, "1–3%", 0x1A5C9E}, {0.03, "3% or more", 0x082A5C},
}

func (t *tally) sortedTiles() []tile {
	return slices.SortedFunc(maps.Keys(t.tiles), func(a, b tile) int { return slices.Compare(a[:], b[:]) })
}

func (t *tally) heatTable() finding.Export {
	columns := slices.Concat(finding.Reals("retweeter_from", "author_from"), finding.Counts("interactions"))
	return finding.Export{Name: "heatmap", Columns: columns, Fill: func(w table.Writer) error {
		for _, tile := range t.sortedTiles() {
			w.Number(float64(tile[0]) * tileSize)
			w.Number(float64(tile[1]) * tileSize)
			w.Number(t.tiles[tile])
		}
		return nil
	}}
}

func (t *tally) heatMap(centre float64) figure.Figure {
	layers := make([]figure.Layer, len(shades))
	for s, shade := range shades {
		layers[s] = figure.Layer{Mark: figure.Tiles, Ink: shade.ink, Label: shade.label, Size: tileSize}
	}
	lo, hi := centre-tileSize, centre+tileSize
	for _, tile := range t.sortedTiles() {
		s := len(shades) - 1
		for t.tiles[tile]/t.all.total() < shades[s].least {
			s--
		}
		y, x := float64(tile[0])*tileSize, float64(tile[1])*tileSize
		layers[s].Add(figure.Point{X: x, Y: y})
		lo = min(lo, x, y)
		hi = max(hi, x+tileSize, y+tileSize)
	}
	level := figure.Layer{
		Mark: figure.Dashes, Ink: figure.Grey, Size: 0.5,
		Points: []figure.Point{{X: lo, Y: centre}, {X: hi, Y: centre}},
	}
	return figure.Figure{
		Name: "echo-heatmap",
		Caption: "The share of all interactions, by the positions of author and retweeter. " +
			"The dashed lines part the sides.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Author's position", Min: lo, Max: hi},
			Y:      figure.Axis{Label: "Retweeter's position", Min: lo, Max: hi},
			Layers: append(layers, figure.Guide(centre), level),
			Square: true,
		}},
	}
}

// largestTopics returns at most n topics, the largest first.
func (t *tally) largestTopics(n int) []*topic { return t.topics()[:min(len(t.byTopic), n)] }

func (t *tally) topicFigure() figure.Figure {
	var rows []string
	dots := figure.Layer{Mark: figure.Dots, Ink: figure.Blue, Size: 2.2}
	for row, topic := range t.largestTopics(25) {
		rows = append(rows, topic.name)
		dots.Add(figure.Point{X: topic.polarisation(), Y: float64(row)})
	}
	return figure.Figure{
		Name:    "echo-topics",
		Caption: "Polarisation in the largest topics: 0 is random mixing, and at 1 nothing crosses sides.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Polarisation"},
			Y:      figure.Axis{Rows: rows},
			Layers: []figure.Layer{figure.Guide(0), dots},
		}},
	}
}

func (t *tally) dayFigure() figure.Figure {
	var layers []figure.Layer
	for i, topic := range append([]*topic{t.all}, t.largestTopics(4)...) {
		line := figure.Layer{Mark: figure.Line, Ink: figure.Black, Label: "All interactions"}
		if i > 0 {
			line.Ink = figure.Series[i-1]
			line.Label = topic.name
			line.Size = 0.9
		}
		for _, date := range topic.days() {
			line.Add(figure.Point{X: float64(date), Y: topic.byDay[date].polarisation()})
		}
		layers = append(layers, line, figure.Layer{Mark: figure.Dots, Ink: line.Ink, Size: 1.2, Points: line.Points})
	}
	return figure.Figure{
		Name:    "echo-days",
		Caption: "Polarisation day by day, overall and in the largest topics.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Day (UTC)", Scale: figure.Days},
			Y:      figure.Axis{Label: "Polarisation"},
			Layers: layers,
		}},
	}
}
