package population

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/plane"
	"github.com/perch/perch/model/simulate"
)

var dispersions = map[model.Family]float64{distance.Family{}: 0, counts.Family{}: 1.5, plane.Family{}: 0}

func simulated(family model.Family, users, accounts int) *simulate.World {
	world := simulate.New(simulate.Population{
		Users: users, Accounts: accounts, MeanFollows: 4, InterestSD: 1.3, Dispersion: dispersions[family], Seed: 1,
		InPlane: family.Dimensions() == 2,
	})
	world.Standardise()
	return world
}

// distorted returns a draw with the truth's lines on another scale, and with the wrong
// γ and interest, as a stage one of heavy followers gives.
func distorted(truth model.Draw) model.Draw {
	d := truth.WithRoom(0)
	d.Gamma, d.MuBeta, d.SigmaBeta, d.MuTheta, d.MuTheta2, d.SigmaTheta = 0.5, 1, 0.4, 0, 0, 1
	shift, stretch := r2.Vec{X: 0.1, Y: -0.05}, r2.Vec{X: 1.1, Y: 1.3} // t = shift + stretch · θ, axis by axis
	for j := range truth.Phi {
		slope := r2.Vec{X: truth.Slope(j).X / stretch.X, Y: truth.Slope(j).Y / stretch.Y}
		d.SetLine(j, truth.Intercept(j)-r2.Dot(shift, slope)-2, slope)
	}
	return d
}

func TestTheTrueScaleIsRecovered(t *testing.T) {
	testkit.SkipIfShort(t)
	sizes := map[model.Family]int{distance.Family{}: 30_000, counts.Family{}: 3000, plane.Family{}: 10_000}
	for family, users := range sizes {
		world := simulated(family, users, 40)
		stageOne := &model.Fit{Family: family, Draws: slices.Repeat([]model.Draw{distorted(world.Truth)}, 200)}
		fit, err := Fit(t.Context(), stageOne, world.Follows, 1, 2)
		testkit.Must(t, err)
		for name, of := range map[string]func(model.Draw) float64{
			"gamma":       func(d model.Draw) float64 { return d.Gamma },
			"sigma_beta":  func(d model.Draw) float64 { return d.SigmaBeta },
			"sigma_theta": func(d model.Draw) float64 { return d.SigmaTheta },
			"a left phi":  func(d model.Draw) float64 { return d.Phi[0] },
			"a right phi": func(d model.Draw) float64 { return d.Phi[1] },
			"a level":     func(d model.Draw) float64 { return d.Alpha[0] + d.MuBeta },
			"a distance":  func(d model.Draw) float64 { return r2.Norm(r2.Sub(d.Position(2), d.Position(3))) },
		} {
			var values []float64
			for _, d := range fit.Draws {
				values = append(values, of(d))
			}
			mean, sd := stat.MeanStdDev(values, nil)
			testkit.Near(t, fmt.Sprint(family.Name(), ": ", name), mean, of(world.Truth), 3.5*sd)
			if sd == 0 || sd > 10/math.Sqrt(float64(users)) {
				t.Errorf("%s: %s has an sd of %g", family.Name(), name, sd)
			}
		}
	}
}

// bruteForce returns the log likelihood of the users, given that they were seen, from
// the family's definition on a fixed grid.
func bruteForce(family model.Family, d model.Draw, follows *model.Follows) (sum float64) {
	logEvidence := func(row model.Row) float64 {
		if d.InPlane() {
			return testkit.BruteForceIn(testkit.WholePlane, family, []model.Draw{d}, row).LogEvidence[0]
		}
		return testkit.BruteForce(family, []model.Draw{d}, row).LogEvidence[0]
	}
	logSeen := math.Log(-math.Expm1(logEvidence(model.Row{})))
	for user := range follows.Users.Len() {
		sum += logEvidence(follows.Row(user)) - logSeen
	}
	return sum
}

func TestTheLikelihoodMatchesBruteForce(t *testing.T) {
	testkit.SkipIfShort(t)
	points := []parameters{
		{0.2, 0.1, -1, 0.3, -0.2, 0.2, 0.1, -0.3, 0.2, 0.1}, {-0.1, -0.2, 0.5, -0.2, 0.3, -0.6, -0.2, 0.2, -0.1, -0.3},
	}
	for family := range dispersions {
		world := simulated(family, 8, 7)
		reference := model.MeanDraw([]model.Draw{distorted(world.Truth)})
		p := newPosterior(family, reference, world.Follows, 1)
		var gaps []float64 // the posterior leaves out a constant
		for _, x := range points {
			clear(x[p.free():])
			want := bruteForce(family, x.carry(reference, p.lines, model.Position{X: 0.3}, 1.2), world.Follows)
			gaps = append(gaps, p.at(x).value-p.logPrior(x).value-want)
		}
		testkit.Near(t, fmt.Sprint(family.Name(), ": the change in log likelihood"), gaps[1]-gaps[0], 0, 1e-3)
	}
}

func TestTheDerivativesMatchDifferences(t *testing.T) {
	const step = 0.01
	for _, family := range []model.Family{distance.Family{}, plane.Family{}} {
		world := simulated(family, 200, 12)
		p := newPosterior(family, model.MeanDraw([]model.Draw{world.Truth}), world.Follows, 2)
		x := parameters{0.2, 0.1, -0.5, 0.3, -0.2, 0.2, -0.1, 0.2, 0.15, -0.2}
		clear(x[p.free():])
		here := p.at(x)
		for i := range p.free() {
			var direction parameters
			direction[i] = 1
			above, below := p.at(x.moved(step, direction)), p.at(x.moved(-step, direction))
			testkit.Near(t, fmt.Sprint("gradient ", i), here.gradient[i], (above.value-below.value)/(2*step), 0.1)
			for j := i; j < p.free(); j++ {
				want := (above.gradient[j] - below.gradient[j]) / (2 * step)
				testkit.Near(t, fmt.Sprint("Hessian ", i, j), here.hessian[i*dimension+j], want, 0.2)
			}
		}
	}
}

func TestCarryingADrawChangesNoLogOdds(t *testing.T) {
	for _, family := range []model.Family{distance.Family{}, plane.Family{}} {
		draw := distorted(simulated(family, 5, 6).Truth)
		rapid.Check(t, func(t *rapid.T) {
			number := func(name string) float64 { return rapid.Float64Range(-1, 1).Draw(t, name) }
			second := func(name string) float64 { return float64(family.Dimensions()-1) * number(name) }
			x := parameters{
				number("m"), number("v"), number("mu"), number("h"), number("g"), number("sigma"),
				second("m2"), second("h2"), second("stretch") / 2, second("shear") / 2,
			}
			zero, unit := r2.Vec{X: number("zero"), Y: second("zero2")}, math.Exp(number("unit"))
			at := r2.Vec{X: 3 * number("t"), Y: 3 * second("t2")}
			square := (1+x[stretch])*at.X*at.X + (1-x[stretch])*at.Y*at.Y + 2*x[shear]*at.X*at.Y
			c := x[interestMean] + x[tilt]*at.X + x[tilt2]*at.Y - math.Exp(x[logBend])*square
			carried := x.carry(draw, draw.Lines(), zero, unit)
			theta := r2.Scale(1/unit, x.shape().round(r2.Sub(at, zero)))
			for j := range draw.Phi {
				want := draw.Intercept(j) + draw.MuBeta + r2.Dot(draw.Slope(j), at) + c
				if got := carried.Predictor(j, theta, carried.MuBeta); math.Abs(got-want) > 1e-9 {
					t.Fatalf("account %d has the log odds %g, want %g", j, got, want)
				}
			}
		})
	}
}

func TestAligningUndoesAChangeOfTerms(t *testing.T) {
	for _, family := range []model.Family{distance.Family{}, plane.Family{}} {
		truth := simulated(family, 5, 6).Truth
		other := distorted(truth)
		want, got := truth.Lines(), other.Lines()
		floats.AddConst(0.3, got.Slopes)
		if truth.InPlane() { // two shears, which between them turn the plane
			floats.AddScaled(got.Slopes, 0.2, got.Slopes2)
			floats.AddScaled(got.Slopes2, -0.4, got.Slopes)
		}
		gauge := model.GaugeOf(got, want, []float64{9, 1, 4, 2, 7, 3})
		intercept, slope := gauge.FromReference(want.Intercepts[2], want.Slope(2))
		testkit.Near(t, "an intercept", intercept, got.Intercepts[2], 1e-10)
		testkit.Near(t, "the gap in a slope", r2.Norm(r2.Sub(slope, got.Slope(2))), 0, 1e-10)
		got = gauge.ToReference(got)
		all := func(l model.Lines) []float64 { return slices.Concat(l.Intercepts, l.Slopes, l.Slopes2) }
		if !floats.EqualApprox(all(got), all(want), 1e-10) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// On data of one dimension, a draw's second axis may have next to nothing of the mean draw's.
func TestAligningLeavesASecondAxisOfNoiseItsSize(t *testing.T) {
	truth := simulated(plane.Family{}, 5, 30).Truth
	reference, weights := truth.Lines(), slices.Repeat([]float64{1}, 30)
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		draw, kept := truth.Lines(), rapid.Float64Range(0, 1).Draw(t, "the part kept")
		for j, slope := range reference.Slopes2 {
			draw.Slopes2[j] = kept*slope + stat.StdDev(reference.Slopes2, nil)*rng.NormFloat64()
		}
		aligned := model.GaugeOf(draw, reference, weights).ToReference(draw)
		if growth := stat.StdDev(aligned.Slopes2, nil) / stat.StdDev(draw.Slopes2, nil); growth > 1.5 {
			t.Fatalf("the second axis grew %.1f times", growth)
		}
	})
}

func TestParametersMoveWithTheAccounts(t *testing.T) {
	before := []model.Draw{{Alpha: []float64{1, -1}, Phi: []float64{-1, 1}}}
	after := []model.Draw{{Gamma: 2, MuTheta: 0.1, SigmaTheta: 1.1, Alpha: []float64{3, -3}, Phi: []float64{0, 1}}}
	var parameters []model.Parameter
	for _, name := range []string{"gamma", "party_mean", "sigma_phi", "sigma_alpha", "mine"} {
		parameters = append(parameters, model.Parameter{Variable: name, Draws: []float64{4}})
	}
	scaled := &model.Fit{Family: distance.Family{}, Draws: after}
	carried := CarryParameters(parameters, &model.Fit{Draws: before}, scaled)
	for i, want := range []float64{2, 2.5, 2, 12, 4, 0.1, 1.1} {
		testkit.Near(t, carried[i].Variable, carried[i].Draws[0], want, 1e-12)
	}
}

func TestOrderAndWorkersChangeNothing(t *testing.T) {
	for family := range dispersions {
		world := simulated(family, 1000, 15)
		stageOne := &model.Fit{Family: family, Draws: testkit.Jitter(distorted(world.Truth), 5, 0.05)}
		first, err := Fit(t.Context(), stageOne, world.Follows, 1, 1)
		testkit.Must(t, err)
		shuffled := world.Follows.SelectUsers(rand.New(rand.NewPCG(1, 1)).Perm(1000))
		second, err := Fit(t.Context(), stageOne, shuffled, 1, 3)
		testkit.Must(t, err)
		if !reflect.DeepEqual(first, second) {
			t.Errorf("%s: the fits differ", family.Name())
		}
	}
}

func TestAClimbEndsWhereThereIsNoModeOrItIsCancelled(t *testing.T) {
	slope := func(x parameters) expansion { return expansion{value: x[tilt], gradient: parameters{tilt: 1}} }
	broken := func(parameters) expansion { return expansion{hessian: [dimension * dimension]float64{math.NaN()}} }
	for _, logDensity := range []func(parameters) expansion{slope, broken} {
		if _, _, err := findMode(t.Context(), logDensity, parameters{}, dimension); !errors.Is(err, ErrNoMode) {
			t.Errorf("got %v", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := findMode(ctx, slope, parameters{}, dimension); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
