package change

import "github.com/perch/perch/analyze/figure"

const mostRows = 20

// directionDots holds the style of each direction's dots, in the order of the legend.
var directionDots = []struct {
	direction, label string
	ink              figure.Ink
}{
	{"no", "No clear movement", figure.Grey},
	{"left", "Moved left", figure.Blue},
	{"right", "Moved right", figure.Vermilion},
}

// byDirection returns a layer of dots for each direction. at places a movement's dot.
func byDirection(movements []movement, at func(i int, m movement) figure.Point) (layers []figure.Layer) {
	for _, style := range directionDots {
		dots := figure.Layer{Mark: figure.Dots, Ink: style.ink, Label: style.label}
		for i, m := range movements {
			if direction(m.change) == style.direction {
				dot := at(i, m)
				dot.Ring = m.placed
				if !m.private {
					dot.Text = m.name
				}
				dots.Add(dot)
			}
		}
		layers = append(layers, dots)
	}
	return layers
}

func figures(first string, waves []*wave) []figure.Figure {
	positions := figure.Figure{
		Name: "change-positions",
		Caption: "Each shared account in the first run and a later one, on one scale. " +
			"Those on the dashed line did not move. A ring is an account that was placed.",
		SharedAxes: true,
	}
	movers := figure.Figure{
		Name:    "change-accounts",
		Caption: "The accounts whose movement is clearest, with 95% intervals.",
		Stacked: true,
	}
	parties := figure.Figure{
		Name:    "change-parties",
		Caption: "The mean movement of each party's shared accounts, with 95% intervals.",
		Stacked: true,
	}
	for _, w := range waves {
		dots := byDirection(w.accounts, func(_ int, m movement) figure.Point {
			return figure.Point{X: m.from, Y: m.to()}
		})
		positions.Panels = append(positions.Panels, figure.Panel{
			X:      figure.Axis{Label: figure.Naming("φ in ", first)},
			Y:      figure.Axis{Label: figure.Naming("φ in ", w.label)},
			Layers: append([]figure.Layer{{Mark: figure.Diagonal}}, dots...),
			Square: true,
		})
		movers.Panels = append(movers.Panels, movementRows(w.label, w.public()))
		if len(w.parties) > 0 {
			parties.Panels = append(parties.Panels, movementRows(w.label, w.parties))
		}
	}
	if len(parties.Panels) == 0 {
		return []figure.Figure{positions, movers}
	}
	return []figure.Figure{positions, movers, parties}
}

func movementRows(title string, movements []movement) figure.Panel {
	movements = clearestFirst(movements)[:min(len(movements), mostRows)]
	panel := figure.Panel{
		Title:  title,
		X:      figure.Axis{Label: "Movement since the first run"},
		Layers: []figure.Layer{figure.Guide(0)},
	}
	for _, m := range movements {
		panel.Y.Rows = append(panel.Y.Rows, m.name)
	}
	panel.Layers = append(panel.Layers, byDirection(movements, func(row int, m movement) figure.Point {
		return figure.Point{X: m.change.Value, Y: float64(row), Lo: m.change.Lo, Hi: m.change.Hi}
	})...)
	return panel
}
