// Package covariate reads what else is known of a run's users.
package covariate

import (
	"context"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
)

// UsualColumns are those that --column can name.
var UsualColumns = []string{"user"}

// Query says what to read of a file of users.
type Query struct {
	Columns []string
	// Missing lists the cells that stand for no value, beside the usual ones.
	Missing []string
	// MinUsers is the fewest users for whom an estimate is given.
	MinUsers int
}

// Check refuses a query that no file could answer. flag is the one that names the columns.
func (q Query) Check(flag string) error {
	const fewestUsers = 5 // the mean and sd of fewer come close to giving each one's position
	keys := table.Keys(q.Columns)
	for i, key := range keys {
		if slices.Index(keys, key) < i {
			return fault.Inputf("%s names %s twice; name each column once", flag, q.Columns[i])
		}
	}
	switch {
	case len(keys) == 0 || slices.Contains(keys, ""):
		return fault.Inputf("%s has an empty name; give columns of --users, with commas between them", flag)
	case q.MinUsers < fewestUsers:
		return fault.Inputf("--min-users must be at least %d", fewestUsers)
	}
	return nil
}

// Table holds the scored users who have a value in every column.
type Table struct {
	*finding.Matching
	Columns []string
	// Profiles come in the order of their first users in the run, whatever that of the file.
	Profiles []Profile
}

// Profile is a value for each column, with the users who have just those.
type Profile struct {
	Values []string
	Users  []int32
}

// Read reads the query's columns. Values that differ only in case or by a final .0 are the same.
func Read(ctx context.Context, run *results.Run, in results.Input, q Query) (*Table, error) {
	required := slices.Collect(slices.Chunk(q.Columns, 1))
	parser := newParser(q)
	labels, err := results.ReadLabels(ctx, run, in, required, parser.parse)
	if err != nil {
		return nil, err
	}
	if err := labels.Require(q.MinUsers, results.UserRemedy+", and give each a value in every column"); err != nil {
		return nil, err
	}
	t, places := &Table{Matching: labels.Matching, Columns: q.Columns}, make([]int, len(parser.profiles))
	for user, number := range labels.ByUser() {
		if places[number] == 0 {
			t.Profiles = append(t.Profiles, Profile{Values: parser.profiles[number]})
			places[number] = len(t.Profiles)
		}
		profile := &t.Profiles[places[number]-1]
		profile.Users = append(profile.Users, int32(user))
	}
	return t, nil
}

// LeaveOut removes the profiles that unwanted accepts, and counts their users under an outcome. It
// reports whether there were any.
func (t *Table) LeaveOut(why finding.Outcome, unwanted func(Profile) bool) bool {
	before := len(t.Profiles)
	t.Profiles = slices.DeleteFunc(t.Profiles, func(p Profile) bool {
		if !unwanted(p) {
			return false
		}
		t.Rows[finding.Matched] -= len(p.Users)
		t.Rows[why] += len(p.Users)
		return true
	})
	return len(t.Profiles) < before
}

// Tally returns how many users have each of a column's values.
func (t *Table) Tally(column int) map[string]int {
	users := map[string]int{}
	for _, p := range t.Profiles {
		users[p.Values[column]] += len(p.Users)
	}
	return users
}

// NaturalOrder returns a comparison of values that puts 9 before 10. It serves one goroutine.
func NaturalOrder() func(a, b string) int {
	return collate.New(language.Und, collate.Numeric, collate.Force).CompareString
}

// Same reports whether two spellings are of one value.
func Same(a, b string) bool {
	spellings := results.Spellings{}
	return spell(spellings, a) == spell(spellings, b)
}
