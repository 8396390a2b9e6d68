package compare

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

func fitOf(world *simulate.World, draws []model.Draw) *model.Fit {
	fit := &model.Fit{Family: world.Family, Draws: draws}
	for _, name := range world.Follows.Accounts {
		fit.Accounts = append(fit.Accounts, model.Account{Name: name})
	}
	return fit
}

func TestATestSetHasOnlyWhatIsFairToEveryFit(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 1000, Accounts: 8, MeanFollows: 30, InterestSD: 0.1, Seed: 1})
	users, draws := world.Follows.Fingerprints(), []model.Draw{world.Truth}
	a, b := fitOf(world, draws), fitOf(world, draws).Select([]int{6, 5, 4, 3, 2, 1, 0}) // b lacks account8
	a.Accounts[6].Placed, b.Accounts[0].Placed, b.Accounts[1].Placed = true, true, true // account7 twice, and 6
	b.Twins = []model.Twin{{Name: "old", Of: "account1"}}
	test := Test{Follows: world.Follows, Observed: func(a model.Account) bool { return a.Name != "account2" }}
	for _, c := range []struct {
		later, firstUser int
		accounts         string
		scaled           bool
	}{
		{600, 600, "account3 account4 account5 account6", false},
		{950, 300, "account3 account4 account5", true},
	} {
		set, err := newTestSet([]folder{
			{fit: a, seen: model.Seen{Sample: users[:200]}},
			{fit: b, seen: model.Seen{Sample: users[100:300], Later: users[:c.later]}},
		}, test)
		testkit.Must(t, err)
		if got := strings.Join(set.fits[1].Names(), " "); got != c.accounts || set.scaled != c.scaled {
			t.Errorf("got %s, scaled %t; want %+v", got, set.scaled, c)
		}
		if !slices.Equal(set.fits[0].Draws[0].Phi, set.fits[1].Draws[0].Phi) {
			t.Error("the fits' accounts are out of line")
		}
		want := world.Follows.SelectAccounts(set.follows.Accounts).Filter(func(user, _ int) bool {
			return user >= c.firstUser
		}).Fingerprints()
		got := set.follows.Fingerprints()
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("got %d users, want the %d from %d on", len(got), len(want), c.firstUser)
		}
	}
}

// Sets of draws from one distribution stand for the chains of many seeds.
func TestTheErrorOfADifferenceMatchesItsSpreadOverSeeds(t *testing.T) {
	testkit.SkipIfShort(t)
	const seeds, drawsEach = 80, 20
	world := simulate.New(simulate.Population{Users: 20_000, Accounts: 6, MeanFollows: 2, InterestSD: 1, Seed: 1})
	centre, rng := testkit.Jitter(world.Truth, 1, 0.1)[0], rand.New(rand.NewPCG(1, 1))
	draws := testkit.Jitter(centre, seeds*drawsEach, 0.05)
	rng.Shuffle(len(draws), func(i, j int) { draws[i], draws[j] = draws[j], draws[i] })
	follows := world.Follows.SelectUsers(world.Follows.ByPattern())
	var totals, variances []float64
	for some := range slices.Chunk(draws, drawsEach) {
		d, err := predict(t.Context(), fitOf(world, some), follows, 2)
		testkit.Must(t, err)
		oneSample := folder{record: &runfolder.Record{}, seen: model.Seen{Sample: []model.Fingerprint{1}}}
		totals = append(totals, floats.Sum(d.pointwise))
		variances = append(variances, varianceOfFits(oneSample, oneSample, d, d))
	}
	ratio := math.Sqrt(stat.Mean(variances, nil) / (2 * stat.Variance(totals, nil)))
	testkit.Near(t, fmt.Sprint("the stated error over that of ", seeds, " seeds"), ratio, 1, 0.2)
}
