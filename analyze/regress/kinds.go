package regress

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/covariate"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
)

var (
	// codeName matches the key of a column whose numbers name things.
	codeName = regexp.MustCompile(
		`(^|_)(code|id|fips|zip|zipcode|postcode|state|county|district|region|country|party)$`)
	leadingZero = regexp.MustCompile(`^0\d+$`)
	// missingCode matches what surveys write for a refusal or a "don't know".
	missingCode = regexp.MustCompile(`^(-[1-9]|-?(9+[6-9]|88+|77+))$`)
	// thousands matches a number whose comma may be a decimal mark, or may not.
	thousands = regexp.MustCompile(`^-?[1-9]\d{0,2},\d{3}$`)
)

// mostCodes is as many distinct whole numbers as are taken for the codes of levels.
const mostCodes = 12

// column is one of a file's, with its distinct values in order.
type column struct {
	path, name string
	values     []string
}

// numbersOf returns the number that each of a column's values stands for, or nil if the column is
// categorical. Where numbers may be codes it takes them for levels, which is right in either case,
// and says so in f.
func (q Question) numbersOf(t *covariate.Table, index int, f *finding.Finding) (map[string]float64, error) {
	c := column{t.Path, t.Columns[index], slices.Sorted(maps.Keys(t.Tally(index)))}
	if names(q.Categorical, c.name) || names(slices.Collect(maps.Keys(q.Reference)), c.name) {
		return nil, nil
	}
	numbers, texts := c.parse()
	declared := names(q.Numeric, c.name)
	switch {
	case len(texts) > 0 && (declared || len(numbers) > len(texts)):
		return nil, fault.Inputf("%s: %s has %.60q, which is not a number; correct it, list it in --missing, "+
			"or give --categorical %[2]s", c.path, c.name, texts[0])
	case len(texts) > 0:
		return nil, nil
	case declared:
		return numbers, c.checkCommas()
	case c.holdsCodes(numbers):
		f.Notef("The numbers in %s may be codes, so each is a level. For one slope, give --numeric %[1]s.", c.name)
		return nil, nil
	}
	if err := c.checkMissingCodes(numbers); err != nil {
		return nil, err
	}
	return numbers, c.checkCommas()
}

// parse returns the values that are numbers, and the others.
func (c column) parse() (numbers map[string]float64, texts []string) {
	const largest = 1e100
	numbers = map[string]float64{}
	for _, value := range c.values {
		if x, err := table.Number(value); err == nil && math.Abs(x) <= largest {
			numbers[value] = x
		} else {
			texts = append(texts, value)
		}
	}
	return numbers, texts
}

func (c column) holdsCodes(numbers map[string]float64) bool {
	for _, x := range numbers {
		if x != math.Trunc(x) {
			return false
		}
	}
	if _, zero := numbers["0"]; zero && numbers["1"] == 1 && len(numbers) == 2 { // already an indicator
		return false
	}
	return len(numbers) <= mostCodes || codeName.MatchString(table.Key(c.name)) ||
		slices.ContainsFunc(c.values, leadingZero.MatchString)
}

// checkMissingCodes refuses a value such as 999 or −9 that lies far from all the others.
func (c column) checkMissingCodes(numbers map[string]float64) error {
	lo, hi := math.Inf(1), math.Inf(-1)
	for value, x := range numbers {
		if !missingCode.MatchString(value) {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	for _, value := range c.values {
		x := numbers[value]
		if x > hi+(hi-lo) || x < lo-(hi-lo) || x < 0 && lo >= 0 {
			return fault.Inputf("%s: %s has %s, where the rest run from %g to %g; if it stands for no answer, "+
				"give --missing=%[3]s, and if not, --numeric %[2]s", c.path, c.name, value, lo, hi)
		}
	}
	return nil
}

// checkCommas refuses 52,000, unless another value shows the comma to be a decimal mark.
func (c column) checkCommas() error {
	isDecimal := func(value string) bool { return strings.Contains(value, ",") && !thousands.MatchString(value) }
	i := slices.IndexFunc(c.values, thousands.MatchString)
	if i < 0 || slices.ContainsFunc(c.values, isDecimal) {
		return nil
	}
	return fault.Inputf("%s: %s has %s, whose comma may mark thousands or decimals; "+
		"write it with no thousands mark, or with a decimal point", c.path, c.name, c.values[i])
}
