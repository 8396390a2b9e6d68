package regress

import (
	"errors"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/analyze/covariate"
	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model/latent"
)

// mostTerms keeps the prior's coefficients, of which each term has 22, to what can be solved for.
const mostTerms = 100

// term is a column of the design.
type term struct {
	name string
	of   func(covariate.Profile) float64
	// sd is that of a numeric column with more than two values, and otherwise 0.
	sd float64
}

// terms starts with the intercept.
type terms []term

// termsOf leaves the users of rare levels out of t, and codes its columns. It notes its choices in f.
func (q Question) termsOf(t *covariate.Table, f *finding.Finding) (terms, error) {
	numbers := make([]map[string]float64, len(t.Columns))
	for c := range numbers {
		var err error
		numbers[c], err = q.numbersOf(t, c, f)
		if err != nil {
			return nil, err
		}
	}
	q.leaveOutRareLevels(t, numbers)
	const remedy = "merge the rare levels, write numbers with no unit or thousands mark, or lower --min-users"
	if err := t.Require(q.MinUsers, remedy); err != nil {
		return nil, err
	}

	all := terms{{name: "(Intercept)", of: func(covariate.Profile) float64 { return 1 }}}
	for c := range numbers {
		more, err := q.code(t, c, numbers[c], f)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	users := t.Rows[finding.Matched]
	if most := min(mostTerms, users/2); len(all) > most {
		return nil, fault.Inputf("%s: these columns make %d terms for %d users, and the most is %d; "+
			"merge some levels, or compare them with \"perch groups\"", t.Path, len(all), users, most)
	}
	return all, nil
}

// leaveOutRareLevels goes on until none is left, since the users who go may make another level rare.
func (q Question) leaveOutRareLevels(t *covariate.Table, numbers []map[string]float64) {
	for again := true; again; {
		again = false
		for c, name := range t.Columns {
			if numbers[c] != nil {
				continue
			}
			users := t.Tally(c)
			why := finding.Outcome(plain.Sprintf("has a level of %s with fewer than %d users", name, q.MinUsers))
			if t.LeaveOut(why, func(p covariate.Profile) bool { return users[p.Values[c]] < q.MinUsers }) {
				again = true
			}
		}
	}
}

// code returns the terms of column c, which is categorical if numbers is nil.
func (q Question) code(t *covariate.Table, c int, numbers map[string]float64, f *finding.Finding) (terms, error) {
	name, users := t.Columns[c], t.Tally(c)
	values := slices.SortedFunc(maps.Keys(users), covariate.NaturalOrder())
	commonest := slices.MaxFunc(values, func(a, b string) int { return users[a] - users[b] })
	if t.Rows[finding.Matched]-users[commonest] < q.MinUsers {
		return nil, fault.Inputf("%s: fewer than %d matched users differ from the rest in %s; leave it out of --on",
			t.Path, q.MinUsers, name)
	}
	if numbers != nil {
		number := term{name: name, of: func(p covariate.Profile) float64 { return numbers[p.Values[c]] }}
		if len(values) > 2 {
			number.sd = number.spread(t)
		}
		return terms{number}, nil
	}
	reference, err := q.referenceOf(name, values, commonest)
	if err != nil {
		return nil, err
	}
	f.Notef("The levels of %s are set against %s.", name, reference)
	var levels terms
	for _, level := range values {
		if level != reference {
			levels = append(levels, indicator(name, c, level))
		}
	}
	return levels, nil
}

// referenceOf returns the level that the question names for a column, or else the commonest.
func (q Question) referenceOf(name string, levels []string, commonest string) (string, error) {
	for column, named := range q.Reference {
		if table.Key(column) != table.Key(name) {
			continue
		}
		i := slices.IndexFunc(levels, func(level string) bool { return covariate.Same(level, named) })
		if i < 0 {
			return "", fault.Inputf("--reference %s=%s: fewer than %d users have that level; name one such as %.60q",
				column, named, q.MinUsers, commonest)
		}
		return levels[i], nil
	}
	return commonest, nil
}

func indicator(name string, column int, level string) term {
	return term{name: name + "=" + level, of: func(p covariate.Profile) float64 {
		if p.Values[column] == level {
			return 1
		}
		return 0
	}}
}

// spread returns the term's sd over the users.
func (term term) spread(t *covariate.Table) float64 {
	var values, users []float64
	for _, p := range t.Profiles {
		values = append(values, term.of(p))
		users = append(users, float64(len(p.Users)))
	}
	return stat.StdDev(values, users)
}

func (terms terms) design(t *covariate.Table) latent.Design {
	d := latent.Design{X: mat.NewDense(len(t.Profiles), len(terms), nil)}
	for row, p := range t.Profiles {
		d.Users = append(d.Users, p.Users)
		for j, term := range terms {
			d.X.Set(row, j, term.of(p))
		}
	}
	return d
}

// explain puts a fault of the design in the file's own words.
func (terms terms) explain(path string, err error) error {
	if collinear, ok := errors.AsType[latent.CollinearError](err); ok {
		return fault.Inputf("%s: %.60q follows exactly from the terms before it, so their effects cannot be told "+
			"apart; leave one of those columns out of --on", path, terms[collinear.Column].name)
	}
	if leverage, ok := errors.AsType[latent.LeverageError](err); ok {
		return fault.Inputf("%s: one user's values stand so far out that they would decide the coefficient of %.60q; "+
			"correct them, take the column's logarithm, or leave it out of --on", path, terms[leverage.Column].name)
	}
	return err
}
