package correspondence

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

func TestOnlyPositionsGiveAnAxis(t *testing.T) {
	for seed := range uint64(10) {
		for _, dispersion := range []float64{0, 2} {
			p := simulate.Population{Users: 800, Accounts: 30, MeanFollows: 8, InterestSD: 0.8, Seed: seed}
			if dispersion > 0 { // nearly everybody picks nearly everything
				p.Dispersion, p.MeanFollows = dispersion, 200
			}
			world := simulate.New(p)
			if !HasAxis(world.Follows) {
				t.Errorf("seed %d, dispersion %g: the model's own follows have no axis", seed, dispersion)
			}
			// The same accounts and users, with γ = 0.
			flat, rng := &model.Follows{
				Accounts: world.Follows.Accounts, Starts: []uint32{0},
			}, rand.New(rand.NewPCG(seed, 1))
			world.Truth.Gamma = 0
			for _, beta := range world.Beta {
				world.Family.Simulate(flat, &world.Truth, model.Position{}, beta-1, rng)
				flat.Starts = append(flat.Starts, uint32(len(flat.Edges)))
			}
			if HasAxis(flat) {
				t.Errorf("seed %d, dispersion %g: popularity alone has an axis", seed, dispersion)
			}
		}
	}
}

func TestShufflingKeepsEveryTotalAndRepeatsNoFollow(t *testing.T) {
	f := simulate.New(simulate.Population{Users: 300, Accounts: 15, MeanFollows: 6, InterestSD: 1}).Follows
	followers, before := f.Followers(), slices.Clone(f.Edges)
	shuffle(f, rand.New(rand.NewPCG(1, 1)))
	if !slices.Equal(f.Followers(), followers) || slices.Equal(f.Edges, before) {
		t.Error("the followers changed, or nothing did")
	}
	for user := range f.Len() {
		if row := slices.Sorted(slices.Values(f.Of(user))); len(slices.Compact(row)) != f.Degree(user) {
			t.Fatalf("user %d follows %v", user, f.Of(user))
		}
	}
}
