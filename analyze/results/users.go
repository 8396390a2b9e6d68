package results

import (
	"context"
	"math"
	"runtime"

	"golang.org/x/text/unicode/norm"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Users holds a run's scores by id, in about 27 bytes a user beside the id and
// with no pointers, so that a file of any length can stream past it.
type Users struct {
	*model.Index
	// Scores has an element for each of the index's IDs.
	Scores []UserScore
	// theta2 has one too if the run is in the plane.
	theta2 []float32
}

// UserScore is the part of a score that analyses use. Theta is NaN if there is none.
type UserScore struct {
	Theta, SD float32
	Follows   int32
}

// Users reads the run's users, once.
func (r *Run) Users(ctx context.Context) (*Users, error) {
	if r.users != nil {
		return r.users, nil
	}
	n := r.Record.Data.Users
	ids, users := model.NewIDs(n, 0), &Users{Scores: make([]UserScore, 0, n)}
	err := runfolder.EachUser(ctx, r.Dir, r.Record, func(user *runfolder.User) error {
		ids.Grow(1, len(user.ID))
		ids.AppendString(user.ID)
		users.Scores = append(users.Scores, UserScore{user.Theta, user.ThetaSD, int32(user.Follows)})
		if r.Record.StageTwo.InPlane {
			users.theta2 = append(users.theta2, user.Theta2)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	users.Index = model.NewIndex(ids)
	r.users = users
	return users, nil
}

// EachPosition calls do for each user, with a score that has at least Theta, ThetaSD and Theta2.
// It reads the table of users, and keeps none of it, unless [Run.Users] has read it already.
func (r *Run) EachPosition(ctx context.Context, do func(follows int, score *model.Score)) error {
	if r.users == nil {
		return runfolder.EachUser(ctx, r.Dir, r.Record, func(user *runfolder.User) error {
			do(user.Follows, &user.Score)
			return nil
		})
	}
	var score model.Score
	for i, user := range r.users.Scores {
		score.Theta, score.ThetaSD = user.Theta, user.SD
		if r.users.theta2 != nil {
			score.Theta2 = r.users.theta2[i]
		}
		do(int(user.Follows), &score)
	}
	return nil
}

// Prefetch makes it fast to find the users who are named in a column of some rows that come next.
// It returns the indexes that are likely to be found, which are valid until its next call.
func (u *Users) Prefetch(rows [][]string, column int) (likely []int) {
	names := make([]string, 0, table.PreviewRows)
	for _, row := range rows {
		names = append(names, table.Cell(row, column))
	}
	likely = u.Index.Prefetch(names)
	for _, user := range likely {
		runtime.KeepAlive(u.Scores[user].Follows) // a read that the compiler does not remove
	}
	return likely
}

// Example returns a user's id, to show how the run writes them.
func (u *Users) Example() string {
	if u.IDs.Len() == 0 {
		return ""
	}
	return u.IDs.At(0)
}

// Finder finds the users that a file names.
func (u *Users) Finder() *Finder { return NewFinder(table.UserKeys, u.Find, u.Example()) }

// Find returns a user's index, or why they cannot be used. As in a follow file,
// @Handle is also Handle and handle, but an id with no @ may be case-sensitive.
func (u *Users) Find(id string) (int, finding.Outcome) {
	if id == "" {
		return 0, finding.NoID
	}
	user, ok := u.Lookup([]byte(id))
	if !ok {
		user, ok = u.lookupOtherSpellings(id)
	}
	switch {
	case !ok:
		return 0, finding.NotInRun
	case math.IsNaN(float64(u.Scores[user].Theta)):
		return user, finding.NoScore
	}
	return user, finding.Matched
}

func (u *Users) lookupOtherSpellings(id string) (user int, ok bool) {
	id = norm.NFC.String(table.TrimFraction(id))
	if handle := accounts.TrimURL(id); handle != id {
		id = "@" + handle
	}
	if id[0] == '@' {
		return u.LookupHandle([]byte(id))
	}
	user, ok = u.Lookup([]byte(id), []byte("@"+id))
	if !ok && id[0] == 'x' && table.IsDigits(id[1:]) { // as rtweet writes a number
		return u.Lookup([]byte(accounts.Fold(id)))
	}
	return user, ok
}
