package change

import "github.com/perch/perch/analyze/figure"

const mostRows = 20

var (
	directions    = []string{"no", "left", "right"}
	directionDots = map[string]figure.Layer{
		"no":    {Mark: figure.Dots, Ink: figure.Grey, Label: "No clear movement"},
		"left":  {Mark: figure.Dots, Ink: figure.Blue, Label: "Moved left"},
		"right": {Mark: figure.Dots, Ink: figure.Vermilion, Label: "Moved right"},
	}
)

// byDirection returns a layer of dots for each direction, given where each goes.
func byDirection(movements []movement, at func(i int, m movement) figure.Point) (layers []figure.Layer) {
	for _, name := range directions {
		dots := directionDots[name]
		for i, m := range movements {
			if direction(m.change) == name {
				dots.Add(at(i, m))
			}
		}
		layers = append(layers, dots)
	}
	return layers
}

func figures(first string, waves []*wave, parties [][]movement) []figure.Figure {
	positions := figure.Figure{Name: "change-positions", Caption: "Each shared account in the first run and a later one, on one scale. Those on the dashed line did not move."}
	movers := figure.Figure{Name: "change-accounts", Caption: "The accounts whose movement is clearest, with 95% intervals.", Stacked: true}
	blocs := figure.Figure{Name: "change-parties", Caption: "The mean movement of each party's shared accounts, with 95% intervals.", Stacked: true}
	for i, w := range waves {
		dots := byDirection(w.accounts, func(_ int, m movement) figure.Point { return figure.Point{X: m.from, Y: m.to()} })
		positions.Panels = append(positions.Panels, figure.Panel{
			X: figure.Axis{Label: figure.Naming("φ in ", first)}, Y: figure.Axis{Label: figure.Naming("φ in ", w.label)},
			Layers: append([]figure.Layer{{Mark: figure.Diagonal}}, dots...), Square: true,
		})
		movers.Panels = append(movers.Panels, movementRows(w.label, w.accounts))
		if len(parties[i]) > 0 {
			blocs.Panels = append(blocs.Panels, movementRows(w.label, parties[i]))
		}
	}
	if len(blocs.Panels) == 0 {
		return []figure.Figure{positions, movers}
	}
	return []figure.Figure{positions, movers, blocs}
}

func movementRows(title string, movements []movement) figure.Panel {
	movements = clearestFirst(movements)[:min(len(movements), mostRows)]
	panel := figure.Panel{Title: title, X: figure.Axis{Label: "Movement since the first run"}, Layers: []figure.Layer{figure.Guide(0)}}
	for _, m := range movements {
		panel.Y.Rows = append(panel.Y.Rows, m.name)
	}
	panel.Layers = append(panel.Layers, byDirection(movements, func(row int, m movement) figure.Point {
		return figure.Point{X: m.change.Value, Y: float64(row), Lo: m.change.Lo, Hi: m.change.Hi}
	})...)
	return panel
}
