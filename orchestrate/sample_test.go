package orchestrate

import (
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/follows"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

func network(users int) *model.Follows {
	return model.Simulate(model.Population{Users: users, Accounts: 20, MeanFollows: 6, InterestSD: 1, Seed: 1}).Follows
}

func TestTheSampleIsOfInformativeUsersAndFollowsTheSeed(t *testing.T) {
	f, rule := network(5000), config.Sample{Users: 300, MinFollows: 5}
	users, _ := chooseUsers(f, rule, 1)
	if len(users) != 300 || slices.ContainsFunc(users, func(user int) bool { return f.Degree(user) < 5 }) {
		t.Fatalf("got %d users, or one with too few follows", len(users))
	}
	// The lowest hashes are a prefix of any larger sample's.
	if more, _ := chooseUsers(f, config.Sample{Users: 1000, MinFollows: 5}, 1); !slices.Equal(more[:300], users) {
		t.Error("a larger sample does not hold the smaller")
	}
	if other, _ := chooseUsers(f, rule, 2); slices.Equal(other, users) {
		t.Error("another seed gave the same sample")
	}
	if all, _ := chooseUsers(f, config.Sample{Users: 5000, MinFollows: 5}, 1); len(all) != 5000 {
		t.Errorf("min_follows was applied to a small file, and left %d users", len(all))
	}
}

func TestAGraphInPiecesGetsAWarning(t *testing.T) {
	whole := network(1000)
	split := &model.Follows{Accounts: whole.Accounts, Users: whole.Users, Starts: []uint32{0}}
	for user := range whole.Users.Len() {
		row := whole.Of(user)
		split.Edges = append(split.Edges, slices.DeleteFunc(slices.Clone(row), func(j uint32) bool { return j%2 != row[0]%2 })...)
		split.Starts = append(split.Starts, uint32(len(split.Edges)))
	}
	for f, want := range map[*model.Follows]bool{whole: false, split: true} {
		in := &input{Network: &follows.Network{Follows: f}, tally: model.Tally{}}
		_, err := in.drawSample(config.Default().Sample, 1)
		if testkit.Must(t, err); strings.Contains(strings.Join(in.warnings, ""), "falls into 2 pieces") != want {
			t.Errorf("got the warnings %q", in.warnings)
		}
	}
}
