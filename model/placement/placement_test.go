package placement

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// world returns a network, and its truth as a fit of the first so many accounts.
func world(p simulate.Population, fitted int) (*simulate.World, *model.Fit) {
	w := simulate.New(p)
	fit := &model.Fit{Family: w.Family, Draws: slices.Repeat([]model.Draw{w.Truth}, 400)}
	fit.Scale = model.AllUsers
	for _, name := range w.Follows.Accounts {
		fit.Accounts = append(fit.Accounts, model.Account{Name: name})
	}
	return w, fit.Only(func(a model.Account) bool { return slices.Contains(w.Follows.Accounts[:fitted], a.Name) })
}

func placeAll(t *testing.T, base *model.Fit, f *model.Follows, workers int) *model.Fit {
	t.Helper()
	var accounts []model.Account
	for _, name := range slices.Sorted(slices.Values(Choose(f, base.Names(), nil))) {
		accounts = append(accounts, model.Account{Name: name})
	}
	fit, err := Place(t.Context(), base, base, accounts, f, 1, workers)
	testkit.Must(t, err)
	return fit
}

// grid returns the points of a rectangle, 41 to a side.
func grid(x, halfWidth, y, halfHeight float64) (points [][2]float64) {
	for _, a := range floats.Span(make([]float64, 41), x-halfWidth, x+halfWidth) {
		for _, b := range floats.Span(make([]float64, 41), y-halfHeight, y+halfHeight) {
			points = append(points, [2]float64{a, b})
		}
	}
	return points
}

// bruteForce returns the posterior of account j at some points (α, φ), by summing over
// a grid of each user's (θ, β). Its prior on α is flat.
func bruteForce(d model.Draw, f *model.Follows, j uint32, points [][2]float64) []float64 {
	people := grid(d.MuTheta, 5*d.SigmaTheta, d.MuBeta, 5*d.SigmaBeta)
	logistic := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	chances := mat.NewDense(len(points), len(people), nil)
	chances.Apply(func(p, i int, _ float64) float64 {
		gap := people[i][0] - points[p][1]
		return logistic(points[p][0] + people[i][1] - d.Gamma*gap*gap)
	}, chances)
	chanceGiven := func(list []uint32) []float64 {
		posterior := make([]float64, len(people))
		for i, person := range people {
			theta, beta := (person[0]-d.MuTheta)/d.SigmaTheta, (person[1]-d.MuBeta)/d.SigmaBeta
			posterior[i] = math.Exp(-(theta*theta + beta*beta) / 2)
			for k := range d.Phi {
				eta := d.Predictor(k, model.Position{X: person[0]}, person[1])
				if !slices.Contains(list, uint32(k)) {
					eta = -eta
				}
				posterior[i] *= logistic(eta)
			}
		}
		floats.Scale(1/floats.Sum(posterior), posterior)
		var mean mat.VecDense
		mean.MulVec(chances, mat.NewVecDense(len(people), posterior))
		return mean.RawVector().Data
	}

	logs, known := make([]float64, len(points)), map[string][]float64{}
	for user := range f.Len() {
		list := slices.DeleteFunc(slices.Clone(f.Of(user)), func(k uint32) bool { return int(k) >= len(d.Phi) })
		if len(list) == 0 {
			continue
		}
		key := fmt.Sprint(list)
		if known[key] == nil {
			known[key] = chanceGiven(list)
		}
		for p, chance := range known[key] {
			if !slices.Contains(f.Of(user), j) {
				chance = 1 - chance
			}
			logs[p] += math.Log(chance)
		}
	}
	mean, sd := stat.PopMeanStdDev(d.Phi, nil)
	top := floats.Max(logs)
	for p := range logs {
		z := (points[p][1] - mean) / sd
		logs[p] = math.Exp(logs[p] - top - z*z/2)
	}
	return logs
}

func TestPlacingMatchesBruteForce(t *testing.T) {
	const fitted = 8
	w, base := world(simulate.Population{Users: 1500, Accounts: 14, MeanFollows: 2, InterestSD: 1.2, Seed: 3}, fitted)
	for j, got := range placeAll(t, base, w.Follows, 2).Estimates(model.Limits{})[fitted:] {
		points := grid(got.Alpha, 5*got.AlphaSD, got.Phi, 5*got.PhiSD)
		weights := bruteForce(base.Draws[0], w.Follows, uint32(fitted+j), points)
		for axis, want := range [][2]float64{{got.Alpha, got.AlphaSD}, {got.Phi, got.PhiSD}} {
			var values []float64
			for _, point := range points {
				values = append(values, point[axis])
			}
			what := got.Account + []string{" alpha", " phi"}[axis]
			mean, sd := stat.PopMeanStdDev(values, weights)
			testkit.Near(t, what, want[0], mean, 0.5*sd)
			testkit.Near(t, what+": ratio of sds", want[1]/sd, 1, 0.2)
		}
	}
}

func TestPlacingLeavesTheFitAloneAndIgnoresTheWorkers(t *testing.T) {
	w, base := world(simulate.Population{Users: 2000, Accounts: 30, MeanFollows: 4, InterestSD: 1, Seed: 1}, 12)
	fit := placeAll(t, base, w.Follows, 1)
	if !fit.HasPlaced() || !reflect.DeepEqual(fit, placeAll(t, base, w.Follows, 3)) {
		t.Error("nothing was placed, or the workers matter")
	}
	if !reflect.DeepEqual(fit.Unplaced(), base) {
		t.Error("the fitted accounts changed")
	}
}

func TestOnlyFollowersWithAScoreCount(t *testing.T) {
	f := &model.Follows{Accounts: []string{"base", "nine", "ten", "unconnected"}, Starts: []uint32{0}}
	for _, list := range slices.Concat(
		slices.Repeat([][]uint32{{0, 1, 2}}, 9), [][]uint32{{0, 2}}, slices.Repeat([][]uint32{{1, 3}}, 50),
	) {
		f.Edges = append(f.Edges, list...)
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
	}
	if got := Choose(f, []string{"base"}, nil); !slices.Equal(got, []string{"ten"}) {
		t.Errorf("chose %v", got)
	}
	if got := Choose(f, []string{"base"}, []string{"ten"}); got != nil {
		t.Errorf("chose %v again", got)
	}
}

// Twelve people each follow one fitted account, and the same forty others that nobody else does.
// Those forty can say no more of any of them than that they stand where the twelve do.
func TestACliqueDoesNotMakeItselfCertain(t *testing.T) {
	const fitted, members, own = 20, 12, 40
	w, base := world(simulate.Population{Users: 3000, Accounts: fitted, MeanFollows: 3, InterestSD: 1, Seed: 2}, fitted)
	var clique []int
	f := testkit.Rewrite(w.Follows, func(user int, list []uint32) []uint32 {
		if len(list) == 1 && len(clique) < members {
			clique = append(clique, user)
			for j := range uint32(own) {
				list = append(list, fitted+j)
			}
		}
		return list
	})
	for j := range own {
		f.Accounts = append(slices.Clip(f.Accounts), fmt.Sprint("clique", 10+j))
	}
	fit := placeAll(t, base, f, 2)
	ofAccount := fit.Estimates(model.Limits{})[fitted].PhiSD
	_, err := mh.NewScorer(fit, mh.DefaultSettings).Score(t.Context(), f.SelectUsers(clique), 0, members,
		func(scores []model.Score) error {
			for _, score := range scores {
				if float64(score.ThetaSD) < 0.8*ofAccount {
					t.Errorf("a member has an sd of %.3f, and each account one of %.3f", score.ThetaSD, ofAccount)
				}
			}
			return nil
		})
	testkit.Must(t, err)
}

func TestPlacedIntervalsHoldTheTruthInThePlane(t *testing.T) {
	testkit.SkipIfShort(t)
	const fitted = 40
	w, base := world(simulate.Population{
		Users: 3000, Accounts: 340, MeanFollows: 15, InterestSD: 1, InPlane: true, Seed: 1,
	}, fitted)
	var first, second []float64 // the errors, in sds
	for _, got := range placeAll(t, base, w.Follows, 2).Estimates(model.Limits{})[fitted:] {
		truth := w.Truth.Position(slices.Index(w.Follows.Accounts, got.Account))
		first, second = append(first, (got.Phi-truth.X)/got.PhiSD), append(second, (got.Phi2-truth.Y)/got.Phi2SD)
	}
	for axis, z := range [][]float64{first, second} {
		mean, sd := stat.MeanStdDev(z, nil)
		testkit.Near(t, fmt.Sprint("the mean error on axis ", axis+1), mean, 0, 0.25)
		testkit.Near(t, fmt.Sprint("the errors' sd on axis ", axis+1), sd, 1, 0.15)
	}
}
