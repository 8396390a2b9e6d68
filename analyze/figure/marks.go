package figure

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// painter draws the layers of one panel.
type painter struct {
	draw.Canvas
	// x and y map data to the canvas.
	x, y func(float64) vg.Length
	// obstacles holds what a label must not cover.
	obstacles []vg.Rectangle
}

const bandOpacity = 0.22

var guidePen = pen(Grey.faded(0.8), 0.5, 2, 2)

// Plot implements plot.Plotter.
func (p *Panel) Plot(canvas draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&canvas)
	c := painter{Canvas: canvas, x: p.X.transform(x), y: p.Y.transform(y)}
	for row := range p.Y.Rows {
		level := y(float64(row))
		c.StrokeLine2(pen(Grey.faded(0.18), 0.4), c.Min.X, level, c.Max.X, level)
	}
	for _, layer := range p.Layers {
		if layer.Mark == Diagonal {
			lo, hi := max(axes.X.Min, axes.Y.Min), min(axes.X.Max, axes.Y.Max)
			c.StrokeLine2(guidePen, x(lo), y(lo), x(hi), y(hi))
		} else if len(layer.Points) > 0 {
			c.drawLayer(layer)
		}
	}
}

func (c *painter) at(x, y float64) vg.Point { return vg.Point{X: c.x(x), Y: c.y(y)} }

// avoid keeps labels out of the rectangle with the given corners.
func (c *painter) avoid(lo, hi vg.Point) {
	c.obstacles = append(c.obstacles, vg.Rectangle{Min: lo, Max: hi})
}

func (c *painter) drawLayer(l Layer) {
	switch l.Mark {
	case Dots, Whiskers:
		c.drawDots(l)
	case Line, Dashes:
		var path []vg.Point
		for _, p := range l.Points {
			path = append(path, c.at(p.X, p.Y))
		}
		c.StrokeLines(l.pen(), c.ClipLinesXY(path)...)
		if len(path) == 2 {
			c.avoidLine(path[0], path[1])
		}
	case Band:
		var outline []vg.Point
		for _, p := range l.Points {
			outline = append(outline, c.at(p.X, p.Hi))
		}
		for _, p := range slices.Backward(l.Points) {
			outline = append(outline, c.at(p.X, p.Lo))
		}
		c.FillPolygon(l.Ink.faded(bandOpacity), c.ClipPolygonXY(outline))
	case Notches:
		c.drawNotches(l)
	case Captions:
		c.drawCaptions(l.Points)
	default:
		for _, p := range l.Points {
			c.drawPoint(l, p)
		}
	}
}

// avoidLine keeps labels off a straight line.
func (c *painter) avoidLine(from, to vg.Point) {
	const steps = 100
	for i := range steps + 1 {
		point := from.Add(to.Sub(from).Scale(vg.Length(i) / steps))
		c.avoid(point, point)
	}
}

func (l Layer) pen() draw.LineStyle {
	style := pen(l.Ink.opaque(), 1.2)
	if l.Size > 0 {
		style = pen(l.Ink.faded(0.8), vg.Length(l.Size))
	}
	if l.Mark == Dashes {
		style.Dashes = []vg.Length{4, 2}
	}
	return style
}

// drawPoint draws the marks that take one point at a time.
func (c *painter) drawPoint(l Layer, p Point) {
	switch l.Mark {
	case Upright:
		x := c.x(p.X)
		c.StrokeLine2(guidePen, x, c.Min.Y, x, c.Max.Y)
	case Tiles:
		c.SetColor(l.Ink.opaque())
		c.Fill(vg.Rectangle{Min: c.at(p.X, p.Y), Max: c.at(p.X+l.Size, p.Y+l.Size)}.Path())
	default:
		c.drawLabel(c.at(p.X, p.Y), shorten(p.Text))
	}
}

func (c *painter) drawNotches(l Layer) {
	var strokes vg.Path
	for _, p := range c.distinct(l.Points, 2) {
		strokes.Move(c.at(p.X, p.Lo))
		strokes.Line(c.at(p.X, p.Hi))
	}
	c.SetLineStyle(l.pen())
	c.Stroke(strokes)
}

// drawCaptions writes each on a pale ground, unless it would cover an earlier one.
func (c *painter) drawCaptions(points []Point) {
	style := centredText(labelSize)
	var written []vg.Rectangle
	for _, p := range points {
		text, centre := shorten(p.Text), c.at(p.X, p.Y)
		halfSize := vg.Point{X: style.Width(text)/2 + 1.5, Y: labelSize/2 + 1}
		box := vg.Rectangle{Min: centre.Sub(halfSize), Max: centre.Add(halfSize)}
		if !overlapsAny(box, written) {
			c.SetColor(white.faded(0.8))
			c.Fill(box.Path())
			c.FillText(style, centre, text)
			written = append(written, box)
		}
	}
}

func overlapsAny(box vg.Rectangle, others []vg.Rectangle) bool {
	return slices.ContainsFunc(others, func(r vg.Rectangle) bool {
		return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
	})
}

func (c *painter) drawDots(l Layer) {
	radius := vg.Length(cmp.Or(l.Size, 1.8))
	l.Points = c.distinct(l.Points, radius)
	var bars vg.Path
	for _, p := range l.Points {
		switch {
		case p.Lo == p.Hi: // it has no interval
		case l.Mark == Whiskers:
			bars.Move(c.at(p.X, p.Lo))
			bars.Line(c.at(p.X, p.Hi))
		default:
			lo, hi := c.at(p.Lo, p.Y), c.at(p.Hi, p.Y)
			bars.Move(lo)
			bars.Line(hi)
			c.avoid(lo, hi)
		}
	}
	if len(bars) > 0 {
		c.SetLineStyle(pen(l.Ink.faded(0.55), radius/2))
		c.Stroke(bars)
	}
	halfSize := vg.Point{X: radius, Y: radius}
	for _, p := range l.Points {
		glyph := draw.GlyphStyle{Color: l.Ink.faded(0.8), Radius: radius, Shape: dotShape(p.Ring)}
		centre := c.at(p.X, p.Y)
		c.DrawGlyph(glyph, centre)
		c.avoid(centre.Sub(halfSize), centre.Add(halfSize))
	}
}

func dotShape(ring bool) draw.GlyphDrawer {
	if ring {
		return draw.RingGlyph{}
	}
	return draw.CircleGlyph{}
}

// distinct keeps a crowded layer's file small. Of the dots of one shape whose centres share
// a square of the given side, it returns only the first, which all but hides the rest.
func (c *painter) distinct(points []Point, side vg.Length) []Point {
	const crowd = 1000
	if len(points) <= crowd {
		return points
	}
	type square struct {
		x, y int
		ring bool
	}
	var kept []Point
	taken := map[square]bool{}
	for _, p := range points {
		s := square{int(c.x(p.X) / side), int(c.y(p.Y) / side), p.Ring}
		if !taken[s] {
			taken[s] = true
			kept = append(kept, p)
		}
	}
	return kept
}

// labelDirections are where a label may lie from its point, the best first.
var labelDirections = []vg.Point{
	{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1},
}

// drawLabel writes text at the nearest place round a point where it covers no dot,
// bar or other label, with a line to the point. If there is none, it writes nothing.
func (c *painter) drawLabel(point vg.Point, text string) {
	style := centredText(noteSize)
	halfSize := vg.Point{X: style.Width(text)/2 + 1, Y: noteSize/2 + 1}
	for _, gap := range []vg.Length{5, 10, 16} {
		for _, direction := range labelDirections {
			edge := point.Add(direction.Scale(gap))
			centre := edge.Add(vg.Point{X: direction.X * halfSize.X, Y: direction.Y * halfSize.Y})
			lo, hi := centre.Sub(halfSize), centre.Add(halfSize)
			if c.Contains(lo) && c.Contains(hi) && !overlapsAny(vg.Rectangle{Min: lo, Max: hi}, c.obstacles) {
				c.StrokeLines(pen(Black.opaque(), 0.3), []vg.Point{point, edge})
				c.FillText(style, centre, text)
				c.avoid(lo, hi)
				return
			}
		}
	}
}

// drawSwatch draws a sample of the layer for the legend.
func (l Layer) drawSwatch(c draw.Canvas, centre vg.Point) {
	switch l.Mark {
	case Line, Dashes:
		l.Size = 0 // a hairline would not show its colour
		c.StrokeLine2(l.pen(), centre.X-6, centre.Y, centre.X+6, centre.Y)
	case Notches:
		c.StrokeLine2(l.pen(), centre.X, centre.Y-4, centre.X, centre.Y+4)
	case Band, Tiles:
		c.SetColor(l.Ink.opaque())
		if l.Mark == Band {
			c.SetColor(l.Ink.faded(bandOpacity))
		}
		halfSize := vg.Point{X: 5, Y: 3.5}
		c.Fill(vg.Rectangle{Min: centre.Sub(halfSize), Max: centre.Add(halfSize)}.Path())
	default:
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: l.Ink.opaque(), Radius: 2.6, Shape: dotShape(l.Ring)}, centre)
	}
}
