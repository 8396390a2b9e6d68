package results

import (
	"context"
	"math"
	"math/bits"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// Users holds a run's scores by id, in about 25 bytes a user beside the id and
// with no pointers, so that a file of any length can stream past it.
type Users struct {
	IDs    model.IDs
	Scores []UserScore
	// slots is an open-addressed hash table of each user's index plus one.
	slots []uint32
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
	u := &Users{Scores: make([]UserScore, 0, r.Record.Data.Users)}
	err := runfolder.EachUser(ctx, r.Dir, r.Record, func(user *runfolder.User) error {
		u.IDs.AppendString(user.ID)
		u.Scores = append(u.Scores, UserScore{user.Theta, user.ThetaSD, int32(user.Follows)})
		return nil
	})
	if err != nil {
		return nil, err
	}
	u.slots = make([]uint32, 1<<bits.Len(uint(len(u.Scores)*3/2+1)))
	for i := range u.Scores {
		at := u.wrap(xxh3.Hash(u.IDs.Bytes(i)))
		for u.slots[at] != 0 {
			at = u.wrap(at + 1)
		}
		u.slots[at] = uint32(i + 1)
	}
	r.users = u
	return u, nil
}

func (u *Users) wrap(slot uint64) uint64 { return slot & uint64(len(u.slots)-1) }

func (u *Users) exactly(id string) (user int, ok bool) {
	for at := u.wrap(xxh3.HashString(id)); u.slots[at] != 0; at = u.wrap(at + 1) {
		if user := int(u.slots[at]) - 1; string(u.IDs.Bytes(user)) == id {
			return user, true
		}
	}
	return 0, false
}

// Find returns a user's index, or why they cannot be used. As in a follow file,
// @Handle is also Handle and handle, but an id with no @ may be case-sensitive.
func (u *Users) Find(id string) (int, finding.Outcome) {
	if id == "" {
		return 0, finding.NoID
	}
	user, ok := u.exactly(id)
	if !ok {
		user, ok = u.respelt(id)
	}
	switch {
	case !ok:
		return 0, finding.NotInRun
	case math.IsNaN(float64(u.Scores[user].Theta)):
		return user, finding.NoScore
	}
	return user, finding.Matched
}

func (u *Users) respelt(id string) (user int, ok bool) {
	spellings := []string{"@" + id}
	if bare, isHandle := strings.CutPrefix(id, "@"); isHandle {
		spellings = []string{bare, strings.ToLower(bare), strings.ToLower(id)}
	} else if (id[0] == 'x' || strings.HasSuffix(id, ".0")) && id == strings.ToLower(id) {
		spellings = append(spellings, accounts.Fold(id)) // a number from rtweet or pandas
	}
	for _, spelling := range spellings {
		if user, ok = u.exactly(spelling); ok {
			break
		}
	}
	return user, ok
}
