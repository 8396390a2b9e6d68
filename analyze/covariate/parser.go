package covariate

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/table"
)

// parser numbers the distinct profiles of a file.
type parser struct {
	columns  []column
	profiles [][]string
	// numbers finds a profile by its key: each value, after its length.
	numbers map[string]int32

	key    []byte
	values []string
}

type column struct {
	key       string
	missing   []string
	spellings results.Spellings
	// values holds that of each cell met so far, or "" for a missing one.
	values map[string]string
}

func newParser(q Query) *parser {
	p := &parser{numbers: map[string]int32{}}
	missing := append([]string{"", "."}, q.Missing...) // Stata writes a full stop
	for _, key := range table.Keys(q.Columns) {
		p.columns = append(p.columns, column{key, missing, results.Spellings{}, map[string]string{}})
	}
	return p
}

// parse returns the number of a row's profile.
func (p *parser) parse(r results.Row) (int32, finding.Outcome, error) {
	p.key, p.values = p.key[:0], p.values[:0]
	for _, c := range p.columns {
		value := c.valueOf(r.Text(c.key))
		if value == "" {
			return 0, finding.NoValue + finding.Outcome(" for "+c.key), nil
		}
		p.key = append(binary.AppendUvarint(p.key, uint64(len(value))), value...)
		p.values = append(p.values, value)
	}
	number, known := p.numbers[string(p.key)]
	if !known {
		number = int32(len(p.profiles))
		p.numbers[string(p.key)] = number
		p.profiles = append(p.profiles, slices.Clone(p.values))
	}
	return number, finding.Matched, nil
}

func (c column) valueOf(cell string) string {
	value, known := c.values[cell]
	if known {
		return value
	}
	if !slices.ContainsFunc(c.missing, func(missing string) bool { return Same(cell, missing) }) {
		value = spell(c.spellings, cell)
	}
	c.values[strings.Clone(cell)] = value
	return value
}

// spell returns a value's one name. A column with a gap in it comes out of pandas as 1.0, 2.0.
func spell(spellings results.Spellings, cell string) string {
	sign := ""
	if digits, negative := strings.CutPrefix(cell, "-"); negative {
		sign, cell = "-", digits
	}
	return spellings.Of(sign + table.TrimFraction(cell))
}
