package results

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/table"
)

// UserRemedy is what to do about a file whose users are not the run's.
const UserRemedy = "name users as the run's table of users does"

// Labels gives each user the one value that a file has for them. A user whose rows
// disagree has none, so the order of the rows does not matter.
type Labels[T comparable] struct {
	*finding.Matching
	Users  *Users
	Finder *Finder
	values []T
	// rows counts each user's rows, or is contradicted.
	rows []int32
}

const contradicted = -1

// NewLabels returns those of a file of which no row has been read.
func NewLabels[T comparable](path string, users *Users) *Labels[T] {
	n := len(users.Scores)
	return &Labels[T]{finding.NewMatching(path), users, users.Finder(), make([]T, n), make([]int32, n)}
}

// Require refuses a file with too few matches, and shows an id from each side.
func (l *Labels[T]) Require(fewest int, remedy string) error {
	return l.Matching.Require(fewest, l.Finder.Before(remedy))
}

// Set records one row's value for a user, and counts the row's outcome.
func (l *Labels[T]) Set(user int, value T) {
	earlier := int(l.rows[user])
	switch {
	case earlier == 0:
		l.values[user] = value
		l.rows[user] = 1
		l.Rows[finding.Matched]++
	case earlier == contradicted:
		l.Rows[finding.Conflicts]++
	case l.values[user] == value:
		l.rows[user]++
		l.Rows[finding.Repeated]++
	default: // the user's earlier rows become conflicts too
		l.rows[user] = contradicted
		l.Rows[finding.Matched]--
		l.Rows[finding.Repeated] -= earlier - 1
		l.Rows[finding.Conflicts] += earlier + 1
	}
}

// Has reports whether a user has a value.
func (l *Labels[T]) Has(user int) bool { return l.rows[user] > 0 }

// ByUser yields the index and the value of each user who has one.
func (l *Labels[T]) ByUser() iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for user := range l.rows {
			if l.Has(user) && !yield(user, l.values[user]) {
				return
			}
		}
	}
}

// prefetch makes it fast to label the users of some rows that come next.
func (l *Labels[T]) prefetch(header *table.Header, rows [][]string) {
	for _, user := range l.Users.Prefetch(rows, header.Column(table.UserKeys...)) {
		// These are reads that the compiler does not remove.
		runtime.KeepAlive(l.rows[user])
		runtime.KeepAlive(l.values[user])
	}
}

// ReadLabels streams a file of users. Each element of required lists the names that one of its other
// columns may have. parse returns a row's value, or why it has none.
func ReadLabels[T comparable](
	ctx context.Context, run *Run, in Input, required [][]string, parse func(Row) (T, finding.Outcome, error),
) (*Labels[T], error) {
	users, err := run.Users(ctx)
	if err != nil {
		return nil, err
	}
	l := NewLabels[T](in.Path, users)
	in.Preview = l.prefetch
	_, err = in.Each(ctx, slices.Concat([][]string{table.UserKeys}, required), func(r Row) error {
		user, outcome, idErr := l.Finder.Find(r)
		value, parsed, err := parse(r)
		if outcome == finding.Matched {
			outcome = parsed
		}
		if outcome == finding.Matched {
			l.Set(user, value)
		} else {
			l.Rows[outcome]++
		}
		return cmp.Or(idErr, err)
	})
	return l, err
}
