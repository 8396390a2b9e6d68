package report

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// histogram counts values to the nearest binWidth, so that any number of users
// takes the same memory.
type histogram struct {
	counts [2*binsASide + 1]float64
	total  float64
}

const binWidth, binsASide = 0.005, 2400

func (h *histogram) add(x float64) {
	h.counts[binsASide+int(max(-binsASide, min(binsASide, math.Round(x/binWidth))))]++
	h.total++
}

func binCentre(bin int) float64 { return float64(bin-binsASide) * binWidth }

func (h *histogram) quantile(p float64) float64 {
	seen := 0.0
	for bin, n := range h.counts {
		seen += n
		if n > 0 && seen >= p*h.total {
			return binCentre(bin)
		}
	}
	return math.NaN()
}

// density returns a Gaussian kernel estimate along an axis.
func (h *histogram) density(along figure.Axis, line figure.Layer) figure.Layer {
	const bandwidth = 0.12
	kernel := distuv.Normal{Sigma: bandwidth}
	for _, x := range steps(along) {
		sum := 0.0
		for bin, n := range h.counts {
			if n > 0 {
				sum += n * kernel.Prob(x-binCentre(bin))
			}
		}
		line.Add(figure.Point{X: x, Y: sum / h.total})
	}
	return line
}

// steps returns enough places along an axis for a smooth curve.
func steps(along figure.Axis) (places []float64) {
	const n = 160
	for i := range n + 1 {
		places = append(places, along.Min+(along.Max-along.Min)*float64(i)/n)
	}
	return places
}

// followBand is the users with about the same number of follows.
type followBand struct {
	sds     histogram
	follows float64
}

// bandOf keeps the smallest numbers of follows apart, and joins those that lie
// within about 40% of each other.
func bandOf(follows int) int { return int(3 * math.Log(float64(max(follows, 1)))) }

const keenFollows = 10

// Census is all that the report shows of the users. The zero value has none.
type Census struct {
	all, keen histogram
	bands     map[int]*followBand
	// bandOfFew saves nearly every user a logarithm and a lookup in bands.
	bandOfFew [128]*followBand
	tiles     tiling
}

// Add counts a user. Scores are rounded as the users' table has them, so that a report
// is the same whether or not it is made from the file.
func (c *Census) Add(follows int, score *model.Score) {
	rounded := func(x float32) float64 { return math.Round(1e4*float64(x)) / 1e4 }
	theta, sd := rounded(score.Theta), rounded(score.ThetaSD)
	if math.IsNaN(theta + sd) {
		return
	}
	c.all.add(theta)
	c.tiles.add(theta, rounded(score.Theta2))
	if follows >= keenFollows {
		c.keen.add(theta)
	}
	band := c.band(follows)
	band.sds.add(sd)
	band.follows += float64(follows)
}

// band returns that of a number of follows, and adds it if it is new.
func (c *Census) band(follows int) *followBand {
	isFew := follows >= 0 && follows < len(c.bandOfFew)
	if isFew && c.bandOfFew[follows] != nil {
		return c.bandOfFew[follows]
	}
	if c.bands == nil {
		c.bands = map[int]*followBand{}
	}
	key := bandOf(follows)
	if c.bands[key] == nil {
		c.bands[key] = &followBand{}
	}
	if isFew {
		c.bandOfFew[follows] = c.bands[key]
	}
	return c.bands[key]
}

// scored returns the number of users who have a position.
func (c *Census) scored() int { return int(c.all.total) }

func readCensus(ctx context.Context, run *results.Run) (*Census, error) {
	c := &Census{}
	if run.Record.Status != runfolder.Scored {
		return c, nil
	}
	return c, run.EachPosition(ctx, c.Add)
}

func (c *Census) section(run *results.Run) *finding.Finding {
	s := section("users", "Users")
	if c.scored() == 0 {
		s.Notef("No users have been scored in this folder.")
		return s
	}
	quantile := func(p float64) string { return plain.Signed(c.all.quantile(p), 2) }
	s.Notef("Among %s with a position, the median is %s, and the middle half lie from %s to %s. "+
		"A user with few follows is pulled towards zero, and has a wide interval.",
		plain.Count(c.scored(), "user"), quantile(0.5), quantile(0.25), quantile(0.75))
	s.Figures = []figure.Figure{c.densities(run), c.uncertainty()}
	return s
}

func (c *Census) densities(run *results.Run) figure.Figure {
	var accounts histogram
	for _, a := range run.Defining() {
		accounts.add(a.Phi)
	}
	const margin = 0.4
	x := figure.Axis{
		Label: "Position (θ and φ), from left to right",
		Min:   min(c.all.quantile(0.001), accounts.quantile(0)) - margin,
		Max:   max(c.all.quantile(0.999), accounts.quantile(1)) + margin,
	}
	layers := []figure.Layer{
		c.all.density(x, figure.Layer{Mark: figure.Line, Ink: figure.Black, Label: "Users"}),
		accounts.density(x, figure.Layer{Mark: figure.Dashes, Ink: figure.Green, Label: "Accounts"}),
	}
	if c.keen.total > 0 && c.keen.total < 0.9*c.all.total {
		layers = append(layers, c.keen.density(x, figure.Layer{
			Mark: figure.Line, Ink: figure.Orange, Label: plain.Sprintf("Users with %d+ follows", keenFollows),
		}))
	}
	return figure.Figure{
		Name: "densities", Caption: "Where users and accounts stand: kernel densities of their posterior means.",
		Panels: []figure.Panel{{X: x, Y: figure.Axis{Label: "Density"}, Layers: layers}},
	}
}

func (c *Census) uncertainty() figure.Figure {
	spread := figure.Layer{Mark: figure.Band, Ink: figure.Blue, Label: "Middle 80% of users"}
	medians, top := figure.Layer{Mark: figure.Line, Ink: figure.Blue, Label: "Median user"}, 0.0
	for _, key := range slices.Sorted(maps.Keys(c.bands)) {
		b := c.bands[key]
		p := figure.Point{X: b.follows / b.sds.total, Y: b.sds.quantile(0.5)}
		medians.Add(p)
		p.Lo, p.Hi = b.sds.quantile(0.1), b.sds.quantile(0.9)
		spread.Add(p)
		top = max(top, p.Hi)
	}
	return figure.Figure{
		Name: "uncertainty",
		Caption: "How precisely users are placed, by how many fitted accounts they follow. " +
			"A 95% interval spans about four standard deviations.",
		Panels: []figure.Panel{{
			X:      figure.Axis{Label: "Accounts followed", Scale: figure.Log},
			Y:      figure.Axis{Label: "Posterior sd of θ", Max: 1.05 * top},
			Layers: []figure.Layer{spread, medians, {Mark: figure.Dots, Ink: figure.Blue, Points: medians.Points}},
		}},
	}
}
