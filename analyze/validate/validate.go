// Package validate sets a run's scores beside outside measures of ideology: roll
// calls, surveys, donations and party registration.
package validate

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/io/table"
)

// fewestPairs is the least that has a correlation.
const fewestPairs = 3

// findingName gives each outside measure its own finding, so that one check does
// not replace another.
func findingName(subject, column string) string {
	key := []rune(table.Key(column))
	return "validate-" + subject + "-" + string(key[:min(len(key), 40)])
}

// undivided spells the letters whose accent Unicode does not take apart.
var undivided = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe")

// fold returns the form in which the names of people and places are compared:
// letters and digits alone, in lower case and with no accents.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, undivided.Replace(strings.ToLower(norm.NFKD.String(name))))
}

// fittedLine returns y = intercept + slope·x between two values of x.
func fittedLine(intercept, slope, from, to float64) figure.Layer {
	line := figure.Layer{Mark: figure.Line, Ink: figure.Grey, Size: 0.7}
	line.Add(figure.Point{X: from, Y: intercept + slope*from})
	line.Add(figure.Point{X: to, Y: intercept + slope*to})
	return line
}
