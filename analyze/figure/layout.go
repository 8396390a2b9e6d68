package figure

import (
	"cmp"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
)

// Width is a figure's width, in points.
type Width vg.Length

// The widths of a journal's page, and of one of its two columns.
const (
	Page   Width = 468
	Column Width = 252
)

const (
	padding       vg.Length = 4
	gutter        vg.Length = 14 // between two panels side by side
	legendLine    vg.Length = 12
	titleLine     vg.Length = 15
	largestSquare vg.Length = 260
	rowHeight     vg.Length = 11 // room for a row's name
)

// layout places a figure's parts, measuring down from its top left corner.
type layout struct {
	width, height vg.Length
	legend        []legendEntry
	panels        []placedPanel
}

// legendEntry is a layer's label, which starts at x and is centred on y.
type legendEntry struct {
	Layer
	x, y vg.Length
}

type placedPanel struct {
	title string
	axes  *plot.Plot
	// The box holds the data area, and the axes to its left and below it.
	left, right, top, bottom vg.Length
	yAxisWidth, xAxisHeight  vg.Length
	// dataLeft is where the data area starts, and so the title.
	dataLeft vg.Length
}

func (f *Figure) layOut(width Width) *layout {
	l := &layout{width: vg.Length(width), height: padding}
	l.placeLegend(f.Panels)
	columns := 1
	if width == Page && len(f.Panels) > 1 && !f.Stacked {
		columns = 2
	}
	cell := (l.width - 2*padding - gutter*vg.Length(columns-1)) / vg.Length(columns)
	var indent vg.Length // the widest vertical axis, which lines the panels up
	for i, panel := range f.Panels {
		x, y := f.extents(i)
		l.panels = append(l.panels, panel.measure(cell, x, y))
		indent = max(indent, l.panels[i].yAxisWidth)
	}
	var rowTop vg.Length
	for i, panel := range f.Panels {
		if i%columns == 0 {
			rowTop = l.height
		}
		left := padding + vg.Length(i%columns)*(cell+gutter)
		height := panel.height(cell)
		var inset vg.Length // centres a square panel in its cell
		if panel.Square {
			height = min(cell-indent, panel.longestSide())
			inset = (cell - indent - height) / 2
		}
		p := &l.panels[i]
		p.left = left + indent - p.yAxisWidth + inset
		p.dataLeft = left + indent + inset
		p.right = left + cell - inset
		p.top = rowTop
		if p.title != "" {
			p.top += titleLine
		}
		p.bottom = p.top + height + p.xAxisHeight
		l.height = max(l.height, p.bottom+2*padding)
	}
	return l
}

func (p *Panel) longestSide() vg.Length { return cmp.Or(vg.Length(p.Side), largestSquare) }

// height returns the height of the data area of a panel that is so wide.
func (p *Panel) height(width vg.Length) vg.Length {
	switch {
	case p.Height > 0:
		return vg.Length(p.Height)
	case p.Y.Rows != nil:
		return rowHeight * vg.Length(max(len(p.Y.Rows), 4))
	}
	return 90 + width/5
}

// measure builds a panel's axes over the given ranges, and finds the room that their labels take.
func (p *Panel) measure(width vg.Length, x, y extent) placedPanel {
	axes := plot.New()
	if p.Y.Rows != nil {
		width -= 80 // about the room for the rows' names
	}
	xLength := width - 30
	yLength := p.height(width)
	if p.Square {
		xLength = min(xLength, p.longestSide())
		yLength = xLength
	}
	p.X.apply(&axes.X, x, xLength)
	p.Y.apply(&axes.Y, y, yLength)
	axes.BackgroundColor = nil
	axes.Add(p)
	data := axes.DataCanvas(draw.NewCanvas(&recorder.Canvas{}, 500, 500))
	return placedPanel{title: shorten(p.Title), axes: axes, yAxisWidth: data.Min.X, xAxisHeight: data.Min.Y}
}

// placeLegend runs the labelled layers along the top, wrapping as text does.
func (l *layout) placeLegend(panels []Panel) {
	const swatch, space = 15, 10
	x := padding
	seen := map[string]bool{}
	for _, panel := range panels {
		for _, layer := range panel.Layers {
			layer.Label = shorten(layer.Label)
			if layer.Label == "" || seen[layer.Label] {
				continue
			}
			seen[layer.Label] = true
			width := swatch + textStyle(tickSize).Width(layer.Label)
			if x+width > l.width-padding {
				x = padding
				l.height += legendLine
			}
			l.legend = append(l.legend, legendEntry{layer, x + swatch, l.height + legendLine/2})
			x += width + space
		}
	}
	if len(l.legend) > 0 {
		l.height += legendLine + 2*padding
	}
}

// draw paints the figure on a canvas, whose y runs up from the bottom.
func (l *layout) draw(canvas vg.Canvas) {
	c := draw.NewCanvas(canvas, l.width, l.height)
	c.SetColor(color.White)
	c.Fill(c.Path())
	style := textStyle(tickSize)
	style.YAlign = draw.YCenter
	for _, entry := range l.legend {
		y := l.height - entry.y
		entry.drawSwatch(c, vg.Point{X: entry.x - 9, Y: y})
		c.FillText(style, vg.Point{X: entry.x, Y: y}, entry.Label)
	}
	for _, p := range l.panels {
		c.FillText(textStyle(titleSize), vg.Point{X: p.dataLeft, Y: l.height - p.top + 3}, p.title)
		p.axes.Draw(l.box(c, p))
	}
}

// box returns a panel's part of the figure's canvas.
func (l *layout) box(c draw.Canvas, p placedPanel) draw.Canvas {
	return draw.Crop(c, p.left, p.right-l.width, l.height-p.bottom, -p.top)
}
