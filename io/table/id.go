package table

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// sheetDigits is how many digits of a number a spreadsheet keeps.
	sheetDigits = 15
	// floatLimit is 2⁵³, from which a float64 cannot hold every whole number.
	floatLimit = "9007199254740992"

	exportAsText = "which merges different ids and cannot be undone; export the file again with ids as text"
)

// InExponentForm reports whether an id has been through a float and come back as
// 8.7E+17, 8,7E+17, 8.7E17 or 1e+05. Hexadecimal such as 12e34 does not count.
func InExponentForm(id string) bool {
	if len(id) < 4 || id[0] < '1' || id[0] > '9' {
		return false
	}
	rest := id[1:]
	hasFraction := id[1] == '.' || id[1] == ','
	if hasFraction {
		rest = skipDigits(id[2:])
	}
	if rest == "" || rest[0] != 'e' && rest[0] != 'E' {
		return false
	}
	exponent, signed := strings.CutPrefix(rest[1:], "+")
	return (hasFraction || signed) && IsDigits(exponent)
}

// DamagedID explains the refusal of an id in exponent form.
func DamagedID(id string) string {
	return fmt.Sprintf("the id %s has been rounded into exponent form, %s", id, exportAsText)
}

// TrimFraction removes the .0, ,0 or .00 that a whole number gains as a float. It leaves
// 1.000, which may be a thousand.
func TrimFraction(id string) string {
	whole, ok := strings.CutSuffix(id, "0")
	if !ok {
		return id
	}
	whole = strings.TrimSuffix(whole, "0")
	mark := len(whole) - 1
	if mark > 0 && (whole[mark] == '.' || whole[mark] == ',') && IsDigits(whole[:mark]) {
		return whole[:mark]
	}
	return id
}

// IDColumn checks that the ids of one column have not been rounded. The zero value is ready.
type IDColumn struct {
	// intact says that a long id has had a digit that a spreadsheet would have lost.
	intact bool
	// suspects holds the first distinct long ids that have none, and line is the first's.
	suspects []string
	line     int
}

// Check refuses an id of the last row that shows by itself that it was rounded.
func (c *IDColumn) Check(id string, rows Position) error {
	if InExponentForm(id) {
		return Errorf(rows, "%s", DamagedID(id))
	}
	if len(id) <= sheetDigits {
		return nil
	}
	whole := TrimFraction(id)
	isPastFloat := len(whole) > len(floatLimit) || len(whole) == len(floatLimit) && whole >= floatLimit
	if len(whole) < len(id) && isPastFloat {
		return Errorf(rows, "the id %s has been rounded as a float, %s", id, exportAsText)
	}
	if !c.intact && len(whole) > sheetDigits && IsDigits(whole) {
		c.noteLong(whole, rows)
	}
	return nil
}

// chanceZeros is how many zeros past the fifteenth digits are too many for chance.
const chanceZeros = 8

func (c *IDColumn) noteLong(id string, rows Position) {
	switch {
	case strings.Trim(id[sheetDigits:], "0") != "":
		c.intact = true
	case len(c.suspects) < chanceZeros && !slices.Contains(c.suspects, id):
		if c.suspects == nil {
			c.line = rows.Line()
		}
		c.suspects = append(c.suspects, strings.Clone(id))
	}
}

// Finish refuses a column whose long ids all end in zeros, as Excel saves them.
func (c *IDColumn) Finish(path string) error {
	zeros := textSize(c.suspects) - sheetDigits*len(c.suspects)
	if c.intact || len(c.suspects) < 2 || zeros < chanceZeros {
		return nil
	}
	return Errorf(At(path, c.line), "the id %s and every other long id end in zeros: "+
		"a spreadsheet has rounded them to %d digits, %s", c.suspects[0], sheetDigits, exportAsText)
}
