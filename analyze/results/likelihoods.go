package results

import (
	"context"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/latent"
)

// Likelihoods returns the users' likelihoods, given what [Run.Scored] returned. If these users
// define the scale, it measures their sd afresh for the unit, and says so in f.
func (r *Run) Likelihoods(
	ctx context.Context, fit *model.Fit, follows *model.Follows, f *finding.Finding,
) (*latent.Likelihoods, error) {
	l := latent.NewLikelihoods(fit, follows)
	if !r.scoredTheScalesUsers() || fit.InPlane() { // the plane's unit is no one axis's sd
		return l, nil
	}
	shapedTheScale := func(j uint32) bool { return !fit.Accounts[j].Placed }
	var users []int32
	for user := range follows.Len() {
		if slices.ContainsFunc(follows.Of(user), shapedTheScale) {
			users = append(users, int32(user))
		}
	}
	if err := l.Standardise(ctx, users); err != nil {
		return nil, err
	}
	f.Notef("The unit is the sd of all the run's users, which by this method is %.3f on the scale of its scores "+
		"and accounts.", l.Unit())
	return l, nil
}

// scoredTheScalesUsers is false too if copies were kept from the scale, since nothing says who they are.
func (r *Run) scoredTheScalesUsers() bool {
	record := r.Record
	return r.Fit.Scale == model.AllUsers && record.Scale != nil && record.Scale.Data == record.StageTwo.Data &&
		record.StageOne.Dropped[model.CopiedLists] == 0
}
