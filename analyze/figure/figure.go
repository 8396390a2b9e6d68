// Package figure describes figures as data, which an analysis can save, and draws
// them with gonum/plot at the sizes that journals print.
package figure

import (
	"fmt"
	"math"
)

// Figure is a grid of panels under one legend, which lists their labelled layers.
type Figure struct {
	// Name is the stem of the figure's files.
	Name    string  `json:"name"`
	Caption string  `json:"caption"`
	Panels  []Panel `json:"panels"`
	// Stacked keeps the panels one above another, where two would fit abreast.
	Stacked bool `json:"stacked,omitempty"`
	// SharedAxes has every panel's axes span the data of all the panels.
	SharedAxes bool `json:"shared_axes,omitempty"`
}

// Panel is a pair of axes with layers drawn on it, the last on top.
type Panel struct {
	Title  string  `json:"title,omitempty"`
	X      Axis    `json:"x"`
	Y      Axis    `json:"y"`
	Layers []Layer `json:"layers"`
	// Height is that of the data area, in points, or 0 for the usual one.
	Height float64 `json:"height,omitempty"`
	Square bool    `json:"square,omitempty"`
	// Side is the longest that a square panel's may be, in points, or 0 for the usual one.
	Side float64 `json:"side,omitempty"`
}

// Scale says how an axis places and writes its values.
type Scale string

// The scales.
const (
	Linear Scale = ""
	Log    Scale = "log"
	// Days counts days from 1 January 1970.
	Days Scale = "days"
)

// Axis spans its data, unless Min and Max differ.
type Axis struct {
	Label string  `json:"label,omitempty"`
	Scale Scale   `json:"scale,omitempty"`
	Min   float64 `json:"min,omitempty"`
	Max   float64 `json:"max,omitempty"`
	// Rows names the values 0, 1, 2… of a vertical axis, from the top.
	Rows []string `json:"rows,omitempty"`
}

// Mark says how a layer's points are drawn.
type Mark string

// The marks.
const (
	// Dots have a horizontal bar from Lo to Hi, and Whiskers a vertical one.
	Dots     Mark = "dots"
	Whiskers Mark = "whiskers"
	Line     Mark = "line"
	Dashes   Mark = "dashes"
	// Band shades between Lo and Hi.
	Band Mark = "band"
	// Notches are vertical strokes from Lo to Hi.
	Notches Mark = "notches"
	// Tiles are squares with a corner at (X, Y) and the layer's Size for a side.
	Tiles Mark = "tiles"
	// Labels write each point's Text beside it, where there is room.
	Labels Mark = "labels"
	// Captions write each point's Text on it, over all else but an earlier caption.
	Captions Mark = "captions"
	// Upright is a faint vertical line through each X, and Diagonal one along y = x.
	Upright  Mark = "upright"
	Diagonal Mark = "diagonal"
)

// Layer is a series of points.
type Layer struct {
	Mark   Mark    `json:"mark"`
	Ink    Ink     `json:"ink"`
	Label  string  `json:"label,omitempty"`
	Size   float64 `json:"size,omitempty"`
	Points []Point `json:"points"`
	// Ring draws the legend's dot as its outline.
	Ring bool `json:"ring,omitempty"`
}

// Point is a position, with an interval if its mark has one.
type Point struct {
	X  float64 `json:"x"`
	Y  float64 `json:"y"`
	Lo float64 `json:"lo,omitempty"`
	Hi float64 `json:"hi,omitempty"`
	// Text names the point. The report shows it to a reader who points there, and marks the
	// point in a search for the account of that name. It must name no private person.
	Text string `json:"text,omitempty"`
	// Ring draws a dot as its outline.
	Ring bool `json:"ring,omitempty"`
}

// Add appends a point if its coordinates are finite. It drops an interval that is not finite.
func (l *Layer) Add(p Point) {
	if !finite(p.Lo + p.Hi) {
		p.Lo, p.Hi = 0, 0
	}
	if finite(p.X + p.Y) {
		l.Points = append(l.Points, p)
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Guide returns a vertical line through x.
func Guide(x float64) Layer { return Layer{Mark: Upright, Points: []Point{{X: x}}} }

// Ink is a colour, as 0xRRGGBB.
type Ink uint32

// Hex returns the colour as CSS writes it.
func (i Ink) Hex() string { return fmt.Sprintf("#%06x", uint32(i)) }

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const (
	Black     Ink = 0x000000
	Blue      Ink = 0x0072B2
	Vermilion Ink = 0xD55E00
	Green     Ink = 0x009E73
	Orange    Ink = 0xE69F00
	Purple    Ink = 0xCC79A7
	Sky       Ink = 0x56B4E9
	Grey      Ink = 0x777777
)

// Series holds the inks for series that are neither left nor right.
var Series = []Ink{Blue, Orange, Green, Purple, Sky, Black}
