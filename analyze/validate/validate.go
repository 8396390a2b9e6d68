// Package validate sets a run's scores beside outside measures of ideology: roll
// calls, surveys, donations and party registration.
package validate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/io/table"
)

// Columns lists the usual names of the columns that the checks read, apart from those
// that have a flag of their own.
var Columns = slices.Concat(
	[]string{"account", "bioguide", "user", "party", "first_name", "last_name", "name"}, placeColumns)

// fewestPairs is the smallest number of pairs for which a correlation is reported.
const fewestPairs = 3

// namePrefix starts the name of every finding of this package.
const namePrefix = "validate-"

// findingName gives each outside measure its own finding, so that one check does
// not replace another.
func findingName(subject, column string) string {
	return fmt.Sprintf("%s%s-%.40s", namePrefix, subject, table.Key(column))
}

// transliterate spells the letters that Unicode does not decompose into a base and an accent.
var transliterate = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe")

// fold returns the form in which the names of people and places are compared:
// letters and digits alone, in lower case and with no accents.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, transliterate.Replace(strings.ToLower(norm.NFKD.String(name))))
}
