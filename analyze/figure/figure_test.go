package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
)

func TestTicksSayWhereTheyAre(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		size := math.Pow(10, 8*rng.Float64()-4)
		lo := 3 * size * rng.NormFloat64()
		ticks := Axis{}.evenTicks(lo, lo+size, 4)
		if len(ticks) < 2 || len(ticks) > 6 {
			t.Errorf("%d ticks from %g to %g", len(ticks), lo, lo+size)
		}
		for _, tick := range ticks {
			said, err := strconv.ParseFloat(strings.Replace(tick.Label, "−", "-", 1), 64)
			testkit.Must(t, err)
			testkit.Near(t, "a tick's label", said, tick.Value, 1e-6*size)
			if said == 0 && math.Signbit(said) {
				t.Errorf("a tick reads %s", tick.Label)
			}
		}
	}
}

func TestSpotsLieOnTheirDots(t *testing.T) {
	dot := regexp.MustCompile(`<path d="M([\d.]+),([\d.]+)A([\d.]+)`) // a circle starts from its right
	f := Figure{Panels: []Panel{
		{X: Axis{Scale: Log}, Layers: []Layer{{Mark: Dots, Points: []Point{{X: 3, Y: 1, Text: "a"}, {X: 50, Y: 4}}}}},
		{Y: Axis{Rows: []string{"top", "low"}}, Layers: []Layer{{Mark: Dots, Points: []Point{{X: -1, Y: 1.2}}}}},
	}}
	widths := []Width{Page, Column}
	spots := f.Spots(widths...)
	if len(spots) != 3 || spots[0].Name != "a" || spots[2].Name != "low" || spots[2].Lines[0] != "−1" {
		t.Fatalf("the spots are %v", spots)
	}
	for w, width := range widths {
		svg, err := f.SVG(width)
		testkit.Must(t, err)
		circles := dot.FindAllSubmatch(svg, -1)
		for i, spot := range spots {
			var right, up, radius float64
			_, err := fmt.Sscan(string(bytes.Join(circles[i][1:], []byte(" "))), &right, &up, &radius)
			testkit.Must(t, err)
			testkit.Near(t, "a spot's x", spot.At[w][0], right-radius, 0.06)
			testkit.Near(t, "a spot's y", spot.At[w][1], float64(f.layOut(width).height)-up, 0.06)
		}
	}
}

func TestACrowdKeepsItsOutlierAndEverySpot(t *testing.T) {
	crowd := append(slices.Repeat([]Point{{X: 1, Y: 1}}, 5000), Point{X: 9, Y: 9})
	f := Figure{Panels: []Panel{{Layers: []Layer{{Mark: Dots, Points: crowd}}}}}
	svg, err := f.SVG(Page)
	testkit.Must(t, err)
	if drawn, spots := bytes.Count(svg, []byte("fill-opacity")), len(f.Spots(Page)); drawn != 2 || spots != len(crowd) {
		t.Errorf("%d dots are drawn, and %d have spots", drawn, spots)
	}
}

func TestEachPartyHasItsOwnColour(t *testing.T) {
	accounts := []model.AccountEstimate{{Party: "a", Phi: -1}, {Party: "a", Phi: -1}, {Phi: 0}}
	for i := range 14 {
		accounts = append(accounts, model.AccountEstimate{Party: fmt.Sprint("b", i), Phi: 2})
	}
	parties := NewParties(append(accounts, slices.Repeat([]model.AccountEstimate{{Party: "z", Phi: 1}}, 3)...))
	inks := map[Ink]bool{parties.Ink(""): true}
	for _, name := range parties.Names {
		inks[parties.Ink(name)] = true
	}
	if len(inks) != 17 || parties.Ink("a") != Blue || parties.Ink("z") != Vermilion || parties.Names[1] != "z" {
		t.Errorf("the parties are %v", parties)
	}
}

func TestAnyTextAndAnyLayerMakeWellFormedSVG(t *testing.T) {
	const name, shown = "<a>&\x1b\uffff\n\"é", "<a>&\ufffd\ufffd \"é"
	for _, mark := range []Mark{Dots, Whiskers, Line, Dashes, Band, Notches, Tiles, Labels, Upright, Diagonal} {
		for _, points := range [][]Point{
			nil, {{X: 1, Y: 1, Text: name}}, {{X: math.NaN()}, {X: 2, Lo: math.Inf(1)}},
		} {
			layer := Layer{Mark: mark, Label: name}
			for _, p := range points {
				layer.Add(p)
			}
			f := Figure{Panels: []Panel{{Title: name, Layers: []Layer{layer}}, {Y: Axis{Rows: []string{name}}}}}
			svg, err := f.SVG(Column)
			testkit.Must(t, err)
			var parsed struct {
				Texts []string `xml:"g>text"`
			}
			testkit.Must(t, xml.Unmarshal(svg, &parsed))
			if !slices.Contains(parsed.Texts, shown) || strings.Contains(string(svg), "NaN") {
				t.Errorf("%s of %v has the texts %q, or a NaN", mark, points, parsed.Texts)
			}
		}
	}
}
