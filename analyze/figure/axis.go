package figure

import (
	"math"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// extent is the range of the values seen. The zero value has seen none.
type extent struct {
	lo, hi float64
	seen   bool
}

func (e *extent) cover(values ...float64) {
	for _, v := range values {
		if !e.seen {
			*e = extent{v, v, true}
		}
		e.lo = min(e.lo, v)
		e.hi = max(e.hi, v)
	}
}

// extents returns the ranges that the axes of panel i must hold.
func (f *Figure) extents(i int) (x, y extent) {
	if !f.SharedAxes {
		return extents(f.Panels[i].Layers)
	}
	var layers []Layer
	for _, panel := range f.Panels {
		layers = append(layers, panel.Layers...)
	}
	return extents(layers)
}

// extents returns the ranges that hold all that the layers draw.
func extents(layers []Layer) (x, y extent) {
	for _, layer := range layers {
		for _, point := range layer.Points {
			x.cover(point.X)
			if layer.Mark == Upright {
				continue // it has no y
			}
			y.cover(point.Y)
			switch {
			case layer.Mark == Tiles:
				x.cover(point.X + layer.Size)
				y.cover(point.Y + layer.Size)
			case point.Lo == point.Hi, layer.Mark == Labels: // no interval is drawn
			case layer.Mark == Dots:
				x.cover(point.Lo, point.Hi)
			default:
				y.cover(point.Lo, point.Hi)
			}
		}
	}
	return x, y
}

// apply sets up a plot's axis, given the range of its data and its rough length.
func (a Axis) apply(to *plot.Axis, data extent, length vg.Length) {
	const margin, pointsPerTick = 0.04, 42
	to.Label.Text = a.Label
	to.Label.TextStyle.Font = sans(labelSize)
	to.Label.Padding = 4
	to.Padding = 2
	to.Color = Grey.opaque()
	to.Tick.Color = to.Color
	to.Tick.Label.Font = sans(tickSize)
	to.Tick.Length = 3
	switch {
	case a.Rows != nil:
		var ticks plot.ConstantTicks
		for i, name := range a.Rows {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: shorten(name) + " "})
		}
		to.Min, to.Max = -0.5, float64(len(a.Rows))-0.5
		to.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
		to.Tick.Marker = ticks
		to.Tick.Length = 0
		to.Width = 0
		return
	case a.Scale == Log:
		lo := max(data.lo, 1e-3) / 1.2
		hi := max(data.hi, 2*data.lo, 1) * 1.2
		to.Min, to.Max = math.Log10(lo), math.Log10(hi)
		to.Tick.Marker = logTicks(lo, hi)
		return
	case a.Min != a.Max:
		to.Min, to.Max = a.Min, a.Max
	case data.lo == data.hi:
		to.Min, to.Max = data.lo-1, data.hi+1
	default:
		to.Min, to.Max = data.lo-margin*(data.hi-data.lo), data.hi+margin*(data.hi-data.lo)
	}
	to.Tick.Marker = a.evenTicks(to.Min, to.Max, max(float64(length)/pointsPerTick, 4))
}

// transform returns the map from data to the canvas, given the map from the plot's
// coordinates. On a log axis those are logarithms, because plot.LogScale shrinks
// the panel and misplaces its label.
func (a Axis) transform(place func(float64) vg.Length) func(float64) vg.Length {
	if a.Scale == Log {
		return func(v float64) vg.Length { return place(math.Log10(v)) }
	}
	return place
}

// evenTicks returns about count ticks, a round step apart: 1, 2 or 5 times a power of ten.
func (a Axis) evenTicks(lo, hi, count float64) (ticks plot.ConstantTicks) {
	rough := (hi - lo) / count
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, factor := range []float64{2, 2.5, 2} {
		if step < 0.75*rough {
			step *= factor
		}
	}
	if a.Scale == Days {
		step = math.Ceil(2 * rough) // a date is twice as wide as a number
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for i := math.Ceil(lo/step - 1e-9); i*step <= hi+1e-9*step; i++ {
		// Adding 0 turns −0 into 0.
		label := strings.Replace(strconv.FormatFloat(i*step+0, 'f', decimals, 64), "-", "−", 1)
		if a.Scale == Days {
			label = date(i * step)
		}
		ticks = append(ticks, plot.Tick{Value: i * step, Label: label})
	}
	return ticks
}

func date(days float64) string {
	return time.Unix(0, 0).UTC().AddDate(0, 0, int(days)).Format("2 Jan 2006")
}

// logTicks marks the powers of ten, and on a short axis their doubles and halves too.
func logTicks(lo, hi float64) (ticks plot.ConstantTicks) {
	multiples := []float64{1}
	if hi/lo < 500 {
		multiples = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(lo)); power <= math.Log10(hi); power++ {
		for _, multiple := range multiples {
			if v := multiple * math.Pow(10, power); v >= lo && v <= hi {
				label := strconv.FormatFloat(v, 'f', max(0, -int(power)), 64)
				ticks = append(ticks, plot.Tick{Value: math.Log10(v), Label: label})
			}
		}
	}
	return ticks
}
