package figure

import (
	"image/color"
	"slices"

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
	padding, gutter vg.Length = 4, 14
	keyLine         vg.Length = 12
	titleLine       vg.Length = 15
	largestSquare   vg.Length = 260
	// rowHeight gives a named row the room for its name.
	rowHeight vg.Length = 11
)

// layout places a figure's parts, measuring down from its top left corner.
type layout struct {
	width, height vg.Length
	key           []keyEntry
	panels        []placedPanel
}

type keyEntry struct {
	Layer
	x, down vg.Length
}

type placedPanel struct {
	title             string
	axes              *plot.Plot
	left, right       vg.Length
	top, bottom       vg.Length
	dataLeft, xLabels vg.Length
}

func (f *Figure) layOut(width Width) *layout {
	l := &layout{width: vg.Length(width), height: padding}
	l.placeKey(f.Panels)
	abreast := 1
	if width == Page && len(f.Panels) > 1 && !f.Stacked {
		abreast = 2
	}
	cell := (l.width - 2*padding - gutter*vg.Length(abreast-1)) / vg.Length(abreast)
	var indent vg.Length // the widest vertical axis, which lines the panels up
	for i := range f.Panels {
		l.panels = append(l.panels, f.Panels[i].measure(cell))
		indent = max(indent, l.panels[i].dataLeft)
	}
	top := l.height
	for i, panel := range f.Panels {
		if i%abreast == 0 {
			top = l.height
		}
		p, left := &l.panels[i], padding+vg.Length(i%abreast)*(cell+gutter)
		p.left, p.right, p.top, p.dataLeft = left+indent-p.dataLeft, left+cell, top, left+indent
		height := panel.height(cell)
		if panel.Square {
			height = min(cell-indent, largestSquare)
			shift := (cell - indent - height) / 2
			p.left, p.dataLeft, p.right = p.left+shift, p.dataLeft+shift, p.right-shift
		}
		if p.title != "" {
			p.top += titleLine
		}
		p.bottom = p.top + height + p.xLabels
		l.height = max(l.height, p.bottom+2*padding)
	}
	return l
}

func (p *Panel) height(width vg.Length) vg.Length {
	switch {
	case p.Height > 0:
		return vg.Length(p.Height)
	case p.Y.Rows != nil:
		return rowHeight * vg.Length(max(len(p.Y.Rows), 4))
	}
	return 90 + width/5
}

// measure builds a panel's axes, and finds the room that their labels take.
func (p *Panel) measure(width vg.Length) placedPanel {
	axes := plot.New()
	x, y := p.extents()
	if p.Y.Rows != nil {
		width -= 80
	}
	across, up := width-30, p.height(width)
	if p.Square {
		across = min(across, largestSquare)
		up = across
	}
	p.X.apply(&axes.X, x, across)
	p.Y.apply(&axes.Y, y, up)
	axes.BackgroundColor = nil
	axes.Add(p)
	data := axes.DataCanvas(draw.NewCanvas(&recorder.Canvas{}, 500, 500))
	return placedPanel{title: shorten(p.Title), axes: axes, dataLeft: data.Min.X, xLabels: data.Min.Y}
}

// placeKey runs the labelled layers along the top, wrapping as text does.
func (l *layout) placeKey(panels []Panel) {
	const swatch, space = 15, 10
	x := padding
	for _, panel := range panels {
		for _, layer := range panel.Layers {
			layer.Label = shorten(layer.Label)
			if layer.Label == "" || slices.ContainsFunc(l.key, func(e keyEntry) bool { return e.Label == layer.Label }) {
				continue
			}
			width := swatch + textStyle(tickSize).Width(layer.Label)
			if x+width > l.width-padding {
				x, l.height = padding, l.height+keyLine
			}
			l.key = append(l.key, keyEntry{layer, x + swatch, l.height + keyLine/2})
			x += width + space
		}
	}
	if len(l.key) > 0 {
		l.height += keyLine + 2*padding
	}
}

func (l *layout) draw(on vg.Canvas) {
	c := draw.NewCanvas(on, l.width, l.height)
	c.SetColor(color.White)
	c.Fill(c.Path())
	style := textStyle(tickSize)
	style.YAlign = draw.YCenter
	for _, entry := range l.key {
		entry.swatch(c, vg.Point{X: entry.x - 9, Y: l.height - entry.down})
		c.FillText(style, vg.Point{X: entry.x, Y: l.height - entry.down}, entry.Label)
	}
	for _, p := range l.panels {
		c.FillText(textStyle(titleSize), vg.Point{X: p.dataLeft, Y: l.height - p.top + 3}, p.title)
		p.axes.Draw(draw.Crop(c, p.left, p.right-l.width, l.height-p.bottom, -p.top))
	}
}
