package figure

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/model"
)

// Spot is a place in a figure that a reader can point at, with what it stands for.
type Spot struct {
	// Name is the point's Text, or else its row's name, or else its layer's label.
	Name string `json:"name"`
	// Lines gives its layer's label and its values.
	Lines []string `json:"lines"`
	// At holds its place at each width, in points from the top left corner.
	At [][2]float64 `json:"at"`
}

// Spots returns the places of every dot, of each labelled tile, and of some points along
// each labelled line. They run from left to right in one panel after another.
func (f *Figure) Spots(widths ...Width) []Spot {
	var layouts []*layout
	for _, width := range widths {
		layouts = append(layouts, f.layOut(width))
	}
	spots := []Spot{}
	for i, panel := range f.Panels {
		// Stacked panels may leave the label of their common axis to the last.
		panel.X.Label = cmp.Or(panel.X.Label, f.Panels[len(f.Panels)-1].X.Label)
		var locators []func(Point) [2]float64
		for _, l := range layouts {
			locators = append(locators, l.locator(i, &panel))
		}
		for _, t := range panel.targets() {
			spot := panel.describe(t)
			for _, locate := range locators {
				spot.At = append(spot.At, locate(t.Point))
			}
			spots = append(spots, spot)
		}
	}
	return spots
}

// target is a point that gets a spot.
type target struct {
	Point
	layer *Layer
}

// targets returns the panel's targets, from left to right.
func (p *Panel) targets() (targets []target) {
	const mostOnALine = 40
	for i := range p.Layers {
		layer := &p.Layers[i]
		var points []Point
		var toCentre float64
		switch labelled := layer.Label != ""; {
		case layer.Mark == Dots, layer.Mark == Whiskers:
			points = layer.Points
		case labelled && (layer.Mark == Line || layer.Mark == Dashes):
			points = model.Thin(layer.Points, mostOnALine)
		case labelled && layer.Mark == Tiles:
			points = layer.Points
			toCentre = layer.Size / 2
		}
		for _, point := range points {
			point.X += toCentre
			point.Y += toCentre
			targets = append(targets, target{point, layer})
		}
	}
	slices.SortStableFunc(targets, func(a, b target) int { return cmp.Compare(a.X, b.X) })
	return targets
}

// describe returns a target's spot, with no places yet.
func (p *Panel) describe(t target) Spot {
	x, y := p.X.reading(t.X), p.Y.reading(t.Y)
	if t.Lo != t.Hi {
		interval := " (" + number(t.Lo) + " to " + number(t.Hi) + ")"
		if t.layer.Mark == Dots {
			x += interval
		} else {
			y += interval
		}
	}
	spot := Spot{Name: cmp.Or(t.Text, p.Y.rowAt(t.Y), t.layer.Label), Lines: []string{x}}
	spot.Name = strings.Join(strings.Fields(spot.Name), " ") // as a table shows it
	if p.Y.Rows == nil {
		spot.Lines = append(spot.Lines, y)
	}
	if label := t.layer.Label; label != "" && label != spot.Name {
		spot.Lines = slices.Insert(spot.Lines, 0, label)
	}
	return spot
}

// rowAt returns the name of the nearest row, or "".
func (a Axis) rowAt(value float64) string {
	row := int(math.Round(value))
	if row < 0 || row >= len(a.Rows) {
		return ""
	}
	return a.Rows[row]
}

// reading writes a value after the axis's label, less any gloss that follows a comma.
func (a Axis) reading(value float64) string {
	text := number(value)
	if a.Scale == Days {
		text = date(value)
	}
	label, _, _ := strings.Cut(a.Label, ", ")
	return strings.TrimPrefix(label+": "+text, ": ")
}

func number(value float64) string {
	if math.Abs(value) >= 100 || value == math.Round(value) {
		return plain.Signed(value, 0)
	}
	return plain.Signed(value, 3)
}

// locator returns the function that places a point of panel i, to a tenth of a point.
func (l *layout) locator(i int, panel *Panel) func(Point) [2]float64 {
	placed := l.panels[i]
	data := placed.axes.DataCanvas(l.box(draw.NewCanvas(&recorder.Canvas{}, l.width, l.height), placed))
	x, y := placed.axes.Transforms(&data)
	x, y = panel.X.transform(x), panel.Y.transform(y)
	round := func(length vg.Length) float64 { return math.Round(10*float64(length)) / 10 }
	return func(p Point) [2]float64 { return [2]float64{round(x(p.X)), round(l.height - y(p.Y))} }
}
