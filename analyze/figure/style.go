package figure

import (
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Sizes of type, in points.
const titleSize, labelSize, tickSize, noteSize = 9.5, 8.5, 8, 7

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func textStyle(size vg.Length) text.Style {
	return text.Style{Color: color.Black, Font: sans(size), Handler: plot.DefaultTextHandler}
}

func centredText(size vg.Length) text.Style {
	style := textStyle(size)
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	return style
}

const white Ink = 0xFFFFFF

func (i Ink) opaque() color.Color { return i.faded(1) }

func (i Ink) faded(opacity float64) color.Color {
	return color.NRGBA{R: uint8(i >> 16), G: uint8(i >> 8), B: uint8(i), A: uint8(255 * opacity)}
}

func pen(c color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width, Dashes: dashes}
}

// shorten makes a name from the data one short line of text.
func shorten(name string) string {
	const longest = 26
	letters := []rune(strings.Join(strings.Fields(name), " "))
	for i, letter := range letters {
		if !unicode.IsGraphic(letter) && !unicode.Is(unicode.Cf, letter) { // XML forbids some of these
			letters[i] = unicode.ReplacementChar
		}
	}
	if len(letters) > longest {
		letters = append(letters[:longest-1], '…')
	}
	return string(letters)
}

// Naming returns an axis label or a title that ends in a name from the data.
func Naming(prefix, name string) string { return prefix + shorten(name) }
