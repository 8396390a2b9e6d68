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
		e.lo, e.hi = min(e.lo, v), max(e.hi, v)
	}
}

func (p *Panel) extents() (x, y extent) {
	for _, layer := range p.Layers {
		for _, point := range layer.Points {
			if x.cover(point.X); layer.Mark == Upright {
				continue
			}
			y.cover(point.Y)
			switch {
			case layer.Mark == Tiles:
				x.cover(point.X + layer.Size)
				y.cover(point.Y + layer.Size)
			case point.Lo == point.Hi, layer.Mark == Labels:
			case layer.Mark == Dots:
				x.cover(point.Lo, point.Hi)
			default:
				y.cover(point.Lo, point.Hi)
			}
		}
	}
	return x, y
}

// apply sets up an axis that is about so long, and has data over an extent.
func (a Axis) apply(to *plot.Axis, data extent, length vg.Length) {
	const margin, pointsPerTick = 0.04, 42
	to.Label.Text, to.Label.TextStyle.Font, to.Label.Padding = a.Label, sans(labelSize), 4
	to.Tick.Label.Font, to.Tick.Length, to.Padding = sans(tickSize), 3, 2
	to.Color, to.Tick.Color = Grey.opaque(), Grey.opaque()
	switch {
	case a.Rows != nil:
		to.Min, to.Max, to.Scale = -0.5, float64(len(a.Rows))-0.5, plot.InvertedScale{Normalizer: plot.LinearScale{}}
		ticks := make(plot.ConstantTicks, len(a.Rows))
		for i, name := range a.Rows {
			ticks[i] = plot.Tick{Value: float64(i), Label: shorten(name) + " "}
		}
		to.Tick.Marker, to.Tick.Length, to.Width = ticks, 0, 0
		return
	case a.Scale == Log:
		lo, hi := max(data.lo, 1e-3)/1.2, max(data.hi, 2*data.lo, 1)*1.2
		to.Min, to.Max, to.Tick.Marker = math.Log10(lo), math.Log10(hi), logTicks(lo, hi)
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

// placing returns where a value lies, given where the axis's own units do. A log
// axis counts in logs, since plot.LogScale shrinks a panel to misplace its label.
func (a Axis) placing(place func(float64) vg.Length) func(float64) vg.Length {
	if a.Scale == Log {
		return func(v float64) vg.Length { return place(math.Log10(v)) }
	}
	return place
}

// evenTicks returns about so many ticks, a round step apart.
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
		label := strings.Replace(strconv.FormatFloat(i*step+0, 'f', decimals, 64), "-", "−", 1)
		if a.Scale == Days {
			label = time.Unix(0, 0).UTC().AddDate(0, 0, int(i*step)).Format("2 Jan 2006")
		}
		ticks = append(ticks, plot.Tick{Value: i * step, Label: label})
	}
	return ticks
}

func logTicks(lo, hi float64) (ticks plot.ConstantTicks) {
	multiples := []float64{1}
	if hi/lo < 500 {
		multiples = []float64{1, 2, 5}
	}
	for power := math.Floor(math.Log10(lo)); power <= math.Log10(hi); power++ {
		for _, multiple := range multiples {
			if v := multiple * math.Pow(10, power); v >= lo && v <= hi {
				ticks = append(ticks, plot.Tick{Value: math.Log10(v), Label: strconv.FormatFloat(v, 'f', max(0, -int(power)), 64)})
			}
		}
	}
	return ticks
}
