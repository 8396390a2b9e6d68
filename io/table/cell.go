package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Missing reports whether a cell is empty, as R, pandas, SQL or Excel write that.
func Missing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "NULL", `\N`:
		return true
	}
	return false
}

// present returns a cell, or "" if it is missing.
func present(cell string) string {
	if Missing(cell) {
		return ""
	}
	return cell
}

// Number parses a cell with a decimal point or a decimal comma.
func Number(cell string) (float64, error) {
	return strconv.ParseFloat(strings.Replace(strings.Replace(cell, ",", ".", 1), "−", "-", 1), 64)
}

// Excel writes truth values in the language of its user.
var (
	trueCells  = []string{"true", "t", "yes", "wahr", "vrai"}
	falseCells = []string{"false", "f", "no", "falsch", "faux"}
)

// Count parses a whole number of 0 or more, or a truth value as 1 or 0. It refuses
// 1,000 and 1.000, each of which may be one or a thousand.
func Count(cell string) (count uint32, ok bool) {
	if len(cell) == 1 && cell[0] >= '0' && cell[0] <= '9' {
		return uint32(cell[0] - '0'), true
	}
	is := func(word string) bool { return strings.EqualFold(word, cell) }
	if slices.ContainsFunc(falseCells, is) {
		return 0, true
	}
	if slices.ContainsFunc(trueCells, is) {
		return 1, true
	}
	if mark := strings.IndexAny(cell, ".,"); mark > 0 && len(cell)-mark == 4 && cell[0] != '0' {
		return 0, false
	}
	x, err := Number(cell)
	return uint32(x), err == nil && IsCount(x)
}

// IsCount reports whether x is a whole number that a uint32 can hold.
func IsCount(x float64) bool { return x >= 0 && x <= math.MaxUint32 && x == math.Floor(x) }

// IsDigits reports whether text is a whole number with no sign.
func IsDigits(text string) bool { return text != "" && skipDigits(text) == "" }

// skipDigits returns text from its first byte that is not a digit.
func skipDigits(text string) string {
	for text != "" && text[0] >= '0' && text[0] <= '9' {
		text = text[1:]
	}
	return text
}
