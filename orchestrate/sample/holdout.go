package sample

import "github.com/perch/perch/model"

// WithoutHeldOut empties the rows of the users who are held out.
func WithoutHeldOut(f *model.Follows, holdout model.Holdout) *model.Follows {
	if holdout == 0 {
		return f
	}
	held := make([]bool, f.Len())
	for user := range held {
		held[user] = holdout.Has(f.Users.Bytes(user))
	}
	return f.Filter(func(user, _ int) bool { return !held[user] })
}
