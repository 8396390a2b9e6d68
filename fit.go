package perch

import (
	"context"
	"slices"
	"strings"

	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
)

// Fit scores users against the accounts' positions. Keep one open: it gets faster as its
// tables fill, and any number of goroutines may share it.
type Fit struct {
	fit       *model.Fit
	directory *accounts.Directory
	// column holds each fitted account's index, by its name in the fit.
	column map[string]uint32
	scorer *mh.Scorer
	// drawer is nil if users get no draws.
	drawer *mh.Drawer
}

// OpenFit reads the fit in dir, which may be a run folder or its folder fit. It refuses
// one that the command would not score against.
func OpenFit(ctx context.Context, dir string, options ...Option) (*Fit, error) {
	o, err := newOptions(options)
	if err != nil {
		return nil, err
	}
	fit, err := runfolder.ReadUsableFit(ctx, dir, o.enforce)
	if err != nil {
		return nil, err
	}
	f := &Fit{
		fit: fit, directory: accounts.NewDirectory(fit.Known()), column: map[string]uint32{},
		scorer: mh.NewScorer(fit, o.Settings),
	}
	if o.userDraws > 0 {
		f.drawer = mh.NewDrawer(fit, o.Settings, o.userDraws)
	}
	for j, name := range fit.Names() {
		f.column[name] = uint32(j)
	}
	for _, twin := range fit.Twins {
		f.column[twin.Name] = f.column[twin.Of]
	}
	accountTable := accounts.Table{Path: o.accountTable, Encoding: o.encoding}
	if _, err := f.directory.AddTable(ctx, accountTable, model.Tally{}); err != nil {
		return nil, err
	}
	return f, nil
}

// Accounts returns the names of the fit's accounts.
func (f *Fit) Accounts() []string { return f.fit.Names() }

// Dimensions returns the number of axes: 1, or 2 if scores have a Theta2.
func (f *Fit) Dimensions() int { return f.fit.Family.Dimensions() }

// Warnings returns the reasons to doubt the fit, and so any score.
func (f *Fit) Warnings() []string { return slices.Clone(f.fit.Warnings) }

// Has reports whether a handle or id names one of the fit's accounts. Case and a leading
// @ do not matter.
func (f *Fit) Has(account string) bool {
	_, ok := f.find(account)
	return ok
}

func (f *Fit) find(account string) (column uint32, ok bool) {
	entry, ok := f.directory.Find(strings.TrimSpace(account))
	if ok {
		column, ok = f.column[entry.Name]
	}
	return column, ok
}

// Score scores someone who follows the named accounts, and none of the fit's others.
// Names that the fit lacks are left out. In a fit of counts, name an account once for
// each time that the user picked it. The result has no ID.
func (f *Fit) Score(ctx context.Context, follows ...string) (User, error) {
	users, err := f.ScoreAll(ctx, [][]string{follows})
	if err != nil {
		return User{}, err
	}
	return users[0], nil
}

// ScoreAll is Score for many users at once, and far faster than one after another.
func (f *Fit) ScoreAll(ctx context.Context, lists [][]string) ([]User, error) {
	follows := f.matrix(lists)
	users := make([]User, 0, len(lists))
	_, err := f.scorer.Score(ctx, follows, 0, len(lists), func(scores []Score) error {
		for _, score := range scores {
			users = append(users, User{Follows: follows.Degree(len(users)), Score: score})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return users, nil
}

// Draw returns draws from the posterior of a user's θ: their row of a run's table of draws.
// The follows are as for Score. The id seeds the draws, so give each user their own. Draw d
// rests on the same draw of the fit for everybody. All are NaN if the fit has none of the
// accounts. With two dimensions, the draws of the second axis follow those of the first.
func (f *Fit) Draw(ctx context.Context, id string, follows ...string) (theta []float64, err error) {
	if f.drawer == nil {
		return nil, nil
	}
	user := f.matrix([][]string{follows})
	user.Users.AppendString(id)
	err = f.drawer.Draw(ctx, user, func(_ int, draws []float64) error {
		theta = draws
		return nil
	})
	return theta, err
}

// matrix returns the follows of users who have these lists of accounts, and no ids.
func (f *Fit) matrix(lists [][]string) *model.Follows {
	follows := &model.Follows{Starts: []uint32{0}}
	var columns []uint32
	for _, list := range lists {
		columns = columns[:0]
		for _, account := range list {
			if j, ok := f.find(account); ok {
				columns = append(columns, j)
			}
		}
		slices.Sort(columns)
		for i, j := range columns {
			if i == 0 || j != columns[i-1] {
				follows.Edges = append(follows.Edges, j)
				follows.Counts = append(follows.Counts, 0)
			}
			follows.Counts[len(follows.Counts)-1]++
		}
		follows.Starts = append(follows.Starts, uint32(len(follows.Edges)))
	}
	return follows
}
