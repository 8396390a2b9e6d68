package models

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/distance/grid"
	"github.com/perch/perch/model/plane"
	"github.com/perch/perch/stan"
)

// Extras are what a program may take as data beside the follows.
type Extras struct {
	// Columns holds the account table's columns by lower-case name.
	Columns map[string]Column
	// File holds the values in stage1.data_file, as JSON.
	File map[string]stan.Raw
}

// Column holds a cell for each fitted account.
type Column struct {
	// Cells is "" where the table has no value.
	Cells []string
	// Numbers is NaN where a cell is not a number.
	Numbers []float64
}

// Variant is a program that perch can supply with all it asks for, and whose
// draws hold all that perch needs.
type Variant struct {
	Name   string
	Family model.Family
	// Model is not compiled, and has no Path, until the caller builds it.
	*stan.Model
	// Levels names the codes 1, 2, … of each text column that the program takes.
	Levels map[string][]string
	extras stan.Values
	// accounts is how many the extras are for.
	accounts int
}

// NewVariant matches a program's inputs and outputs with perch's. accounts names
// the fitted accounts.
func NewVariant(s *Source, program *stan.Program, accounts []string, extras Extras) (*Variant, error) {
	family, err := s.Family()
	if err != nil {
		return nil, err
	}
	v := &Variant{
		Name: s.Name, Family: family, Model: &stan.Model{Program: program},
		Levels: map[string][]string{}, extras: stan.Values{}, accounts: len(accounts),
	}
	for name := range extras.File {
		if IsSupplied(name) {
			return nil, fault.Inputf("stage1.data_file sets %s, which perch works out from the follows; "+
				"remove or rename it", name)
		}
	}
	for _, name := range program.Inputs.Names() {
		if err := v.supply(name, accounts, extras); err != nil {
			return nil, fault.Inputf("%s asks for the data %s, %w", s.Name, name, err)
		}
	}
	return v, v.checkOutputs()
}

// IsSupplied reports whether perch works out the named data from the follows.
func IsSupplied(name string) bool {
	_, ofGrid := gridInputs(&grid.Grid{})[name]
	_, ofPlane := cellsInPlane(&grid.Grid{})[name]
	return ofGrid || ofPlane || sampleInputs[name] != nil || name == ForceGain
}

// Marginal reports whether the program integrates the users out on perch's grid.
func (v *Variant) Marginal() bool { return v.Inputs.Has("theta_node") }

func (v *Variant) supply(name string, accounts []string, extras Extras) error {
	declared := v.Inputs[name]
	column, isColumn := extras.Columns[strings.ToLower(name)]
	counted, isCounted := extras.Columns[strings.TrimPrefix(strings.ToLower(name), "n_")]
	switch {
	case IsSupplied(name):
	case extras.File[name] != nil:
		v.extras[name] = extras.File[name]
	case isColumn && declared.Dimensions == 1 && declared.Type == stan.Int:
		if j := column.strayCell(); j >= 0 {
			return fmt.Errorf("but that column of the account table has %q, and no whole number, for %s; "+
				"mend the cell, or declare the data real", column.Cells[j], accounts[j])
		}
		v.extras[name], v.Levels[name] = column.codes()
	case isColumn && declared.Dimensions == 1:
		if j := slices.IndexFunc(column.Numbers, math.IsNaN); j >= 0 {
			return fmt.Errorf("but that column of the account table has %q, and no number, for %s; fill it in",
				column.Cells[j], accounts[j])
		}
		v.extras[name] = column.Numbers
	case isCounted && !isColumn && declared.Dimensions == 0:
		codes, _ := counted.codes()
		v.extras[name] = slices.Max(codes)
	default:
		supplied := strings.Join(slices.Sorted(maps.Keys(sampleInputs)), ", ")
		return fmt.Errorf("which perch does not have; add a column %s to the account table (input.accounts), "+
			"give it in stage1.data_file, or use one of: %s", strings.TrimPrefix(name, "n_"), supplied)
	}
	return nil
}

// strayCell returns the first cell that is no whole number, in a column whose filled cells
// are mostly numbers, or −1. Numbering such a column as text would change its values.
func (c Column) strayCell() int {
	lead := 0 // of numbers over text
	for j, cell := range c.Cells {
		if !math.IsNaN(c.Numbers[j]) {
			lead++
		} else if cell != "" {
			lead--
		}
	}
	if lead <= 0 {
		return -1
	}
	return slices.IndexFunc(c.Numbers, isNotWhole)
}

func isNotWhole(x float64) bool { return x != math.Floor(x) }

// codes returns a column of whole numbers as it is. Any other is numbered from 1
// in sorted order, with the empty cells last.
func (c Column) codes() (codes []int, levels []string) {
	if !slices.ContainsFunc(c.Numbers, isNotWhole) {
		for _, x := range c.Numbers {
			codes = append(codes, int(x))
		}
		return codes, nil
	}
	levels = slices.Compact(slices.Sorted(slices.Values(c.Cells)))
	if levels[0] == "" {
		levels = append(levels[1:], "")
	}
	for _, position := range model.Positions(c.Cells, levels) {
		codes = append(codes, position+1)
	}
	return codes, levels
}

// scalars returns the single numbers that every draw of the program must hold.
func (v *Variant) scalars() []model.Scalar {
	return slices.Concat(model.SharedScalars, v.Family.Scalars())
}

func (v *Variant) checkOutputs() error {
	dimensions := map[string]int{"alpha": 1}
	for _, name := range v.axes("phi") {
		dimensions[name] = 1
	}
	for _, s := range v.scalars() {
		dimensions[s.Name] = 0
	}
	if !v.Marginal() {
		for _, name := range v.axes("theta") {
			dimensions[name] = 1
		}
		if _, centred := v.Output("interest"); !centred {
			dimensions["beta"] = 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(dimensions)) {
		if output, ok := v.Output(name); !ok || output.Dimensions != dimensions[name] {
			return fault.Inputf("%s has no %s %s, which perch needs; "+
				"declare it as a parameter, a transformed parameter or a generated quantity",
				v.Name, []string{"real", "vector"}[dimensions[name]], name)
		}
	}
	return v.checkGrid()
}

// checkGrid refuses a marginal program that takes the grid of another family.
func (v *Variant) checkGrid() error {
	var ofGrid model.Family = distance.Family{}
	if v.Inputs.Has("theta_position") {
		ofGrid = plane.Family{}
	}
	if !v.Marginal() || v.Family == ofGrid {
		return nil
	}
	builtin, _ := Lookup(v.Family.Name())
	return fault.Inputf("%s names the family %s, but the grid is for the family %s; "+
		"start from \"perch models export %s\"", v.Name, v.Family.Name(), ofGrid.Name(),
		cmp.Or(builtin.Name, Builtins[0].Name))
}

// axes returns the names that a position has on each of the family's axes.
func (v *Variant) axes(name string) []string {
	return []string{name, name + "2"}[:v.Family.Dimensions()]
}

// Data returns what the program declares, for the true gradient. g is nil unless it is marginal.
func (v *Variant) Data(sample *model.Follows, g *grid.Grid) stan.Values {
	var onGrid stan.Values
	if g != nil {
		sample, onGrid = sample.SelectUsers(g.Users), gridInputs(g)
	}
	values := maps.Clone(v.extras)
	for name := range v.Inputs {
		if value, ok := onGrid[name]; ok {
			values[name] = value
		} else if supply, ok := sampleInputs[name]; ok {
			values[name] = supply(sample)
		} else if name == ForceGain {
			values[name] = 1
		}
	}
	return values
}

// Label returns a column's name with a level's name for its number, as in
// party_mean[D], where the variable is named after a text column.
func (v *Variant) Label(t *stan.Table, column int) string {
	variable := stan.VariableOf(t.Names[column])
	from, to := t.Span(variable)
	for _, name := range slices.Sorted(maps.Keys(v.Levels)) {
		if levels := v.Levels[name]; strings.HasPrefix(variable, name+"_") && len(levels) == to-from {
			return fmt.Sprintf("%s[%s]", variable, levels[column-from])
		}
	}
	return t.Names[column]
}
