package results

import (
	"context"

	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// Follows reads each user's follows of the fit's accounts, with twins merged. Row i is
// user i of [Run.Users], and the columns are r.Fit.Accounts.
//
// An account whose followers were not looked for has an empty column here, though nobody
// declined to follow it. For a likelihood, take [Run.Scored].
func (r *Run) Follows(ctx context.Context) (*model.Follows, error) {
	_, follows, err := r.Scored(ctx)
	if err != nil {
		return nil, err
	}
	return follows.SelectAccounts(r.Fit.Names()), nil
}

// Scored returns what stage two was given: the fit without the accounts whose followers
// were not looked for, and the users' follows of the rest. Row i is user i of [Run.Users].
func (r *Run) Scored(ctx context.Context) (*model.Fit, *model.Follows, error) {
	users, err := r.Users(ctx)
	if err != nil {
		return nil, nil, err
	}
	follows, err := runfolder.ReadFollows(r.Dir, r.Record)
	if err != nil {
		return nil, nil, err
	}
	follows.Users = users.IDs
	return r.Fit.Named(follows.Accounts), follows, nil
}
