package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// painter draws the layers of one panel.
type painter struct {
	draw.Canvas
	x, y func(float64) vg.Length
	// taken holds what a label must not cover.
	taken []vg.Rectangle
}

// Plot implements plot.Plotter.
func (p *Panel) Plot(c draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&c)
	on := painter{Canvas: c, x: p.X.placing(x), y: p.Y.placing(y)}
	for row := range p.Y.Rows {
		c.StrokeLine2(pen(Grey.faded(0.18), 0.4), c.Min.X, y(float64(row)), c.Max.X, y(float64(row)))
	}
	for _, layer := range p.Layers {
		if layer.Mark == Diagonal {
			lo, hi := max(axes.X.Min, axes.Y.Min), min(axes.X.Max, axes.Y.Max)
			c.StrokeLine2(guidePen, x(lo), y(lo), x(hi), y(hi))
		} else if len(layer.Points) > 0 {
			on.paint(layer)
		}
	}
}

var guidePen = pen(Grey.faded(0.8), 0.5, 2, 2)

func (on *painter) at(x, y float64) vg.Point { return vg.Point{X: on.x(x), Y: on.y(y)} }

func (on *painter) paint(l Layer) {
	switch l.Mark {
	case Dots, Whiskers:
		on.dots(l)
	case Line, Dashes:
		var path []vg.Point
		for _, p := range l.Points {
			path = append(path, on.at(p.X, p.Y))
		}
		on.StrokeLines(l.pen(), on.ClipLinesXY(path)...)
		if len(path) == 2 {
			on.keepClear(path[0], path[1])
		}
	case Band:
		var outline []vg.Point
		for _, p := range l.Points {
			outline = append(outline, on.at(p.X, p.Hi))
		}
		for _, p := range slices.Backward(l.Points) {
			outline = append(outline, on.at(p.X, p.Lo))
		}
		on.FillPolygon(l.Ink.faded(bandOpacity), on.ClipPolygonXY(outline))
	default:
		for _, p := range l.Points {
			on.single(l, p)
		}
	}
}

// keepClear keeps labels off a straight line.
func (on *painter) keepClear(from, to vg.Point) {
	const steps = 100
	for i := range steps + 1 {
		point := from.Add(to.Sub(from).Scale(vg.Length(i) / steps))
		on.taken = append(on.taken, vg.Rectangle{Min: point, Max: point})
	}
}

const bandOpacity = 0.22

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

func (on *painter) single(l Layer, p Point) {
	switch l.Mark {
	case Notches:
		on.StrokeLines(l.pen(), []vg.Point{on.at(p.X, p.Lo), on.at(p.X, p.Hi)})
	case Upright:
		on.StrokeLine2(guidePen, on.x(p.X), on.Min.Y, on.x(p.X), on.Max.Y)
	case Tiles:
		on.SetColor(l.Ink.opaque())
		on.Fill(vg.Rectangle{Min: on.at(p.X, p.Y), Max: on.at(p.X+l.Size, p.Y+l.Size)}.Path())
	default:
		on.label(on.at(p.X, p.Y), shorten(p.Text))
	}
}

func (on *painter) dots(l Layer) {
	radius := vg.Length(1.8)
	if l.Size > 0 {
		radius = vg.Length(l.Size)
	}
	var bars vg.Path
	for _, p := range l.Points {
		switch {
		case p.Lo == p.Hi:
		case l.Mark == Whiskers:
			bars.Move(on.at(p.X, p.Lo))
			bars.Line(on.at(p.X, p.Hi))
		default:
			bars.Move(on.at(p.Lo, p.Y))
			bars.Line(on.at(p.Hi, p.Y))
			on.taken = append(on.taken, vg.Rectangle{Min: on.at(p.Lo, p.Y), Max: on.at(p.Hi, p.Y)})
		}
	}
	if len(bars) > 0 {
		on.SetLineStyle(pen(l.Ink.faded(0.55), radius/2))
		on.Stroke(bars)
	}
	glyph := draw.GlyphStyle{Color: l.Ink.faded(0.8), Radius: radius, Shape: draw.CircleGlyph{}}
	for _, p := range l.Points {
		centre, reach := on.at(p.X, p.Y), vg.Point{X: radius, Y: radius}
		on.DrawGlyph(glyph, centre)
		on.taken = append(on.taken, vg.Rectangle{Min: centre.Sub(reach), Max: centre.Add(reach)})
	}
}

// label writes text at the nearest place round a point where it covers no dot, bar
// or other label, with a line to the point. If there is none, it writes nothing.
func (on *painter) label(point vg.Point, text string) {
	style := textStyle(noteSize)
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	half := vg.Point{X: style.Width(text)/2 + 1, Y: noteSize/2 + 1}
	for _, gap := range []vg.Length{5, 10, 16} {
		for _, side := range []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: 1, Y: 1}, {X: -1, Y: -1}} {
			edge := point.Add(side.Scale(gap))
			centre := edge.Add(vg.Point{X: side.X * half.X, Y: side.Y * half.Y})
			box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
			covers := func(r vg.Rectangle) bool {
				return r.Min.X < box.Max.X && box.Min.X < r.Max.X && r.Min.Y < box.Max.Y && box.Min.Y < r.Max.Y
			}
			if on.Contains(box.Min) && on.Contains(box.Max) && !slices.ContainsFunc(on.taken, covers) {
				on.StrokeLines(pen(Black.opaque(), 0.3), []vg.Point{point, edge})
				on.FillText(style, centre, text)
				on.taken = append(on.taken, box)
				return
			}
		}
	}
}

// swatch draws a layer's entry in the key, centred on a point.
func (l Layer) swatch(c draw.Canvas, centre vg.Point) {
	reach := vg.Point{X: 5, Y: 3.5}
	switch l.Mark {
	case Line, Dashes:
		l.Size = 0 // a hairline would not show its colour
		c.StrokeLine2(l.pen(), centre.X-6, centre.Y, centre.X+6, centre.Y)
	case Notches:
		c.StrokeLine2(l.pen(), centre.X, centre.Y-4, centre.X, centre.Y+4)
	case Band, Tiles:
		if c.SetColor(l.Ink.opaque()); l.Mark == Band {
			c.SetColor(l.Ink.faded(bandOpacity))
		}
		c.Fill(vg.Rectangle{Min: centre.Sub(reach), Max: centre.Add(reach)}.Path())
	default:
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: l.Ink.opaque(), Radius: 2.2, Shape: draw.CircleGlyph{}}, centre)
	}
}
