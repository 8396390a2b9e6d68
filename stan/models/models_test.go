package models_test

import (
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/internal/testkit/stankit"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/distance/grid"
	"github.com/perch/perch/model/simulate"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

func variant(t *testing.T, nameOrPath string, extras models.Extras) (*models.Variant, error) {
	t.Helper()
	source, err := models.Open(nameOrPath)
	testkit.Must(t, err)
	program, err := source.Load(t.Context(), stankit.CmdStan(t))
	if err != nil {
		return nil, err
	}
	return models.NewVariant(source, program, []string{"a", "b", "c"}, extras)
}

// stanCall readies the compiled marginal program, with a grid that suits a draw.
func stanCall(t *testing.T, f *model.Follows, at model.Draw) stan.Call {
	t.Helper()
	name := "marginal"
	if at.InPlane() {
		name = "plane"
	}
	v, err := variant(t, name, models.Extras{})
	testkit.Must(t, err)
	call := stan.Call{Model: stankit.Compile(t, name), Dir: t.TempDir(), Name: "c", Data: "data.json"}
	testkit.Must(t, v.Data(f,
		grid.Plan(f, at, grid.Margins{Shift: 0.3, Sharpening: 1})).Write(filepath.Join(call.Dir, call.Data)))
	return call
}

// stanLogLik returns its log likelihood.
func stanLogLik(t *testing.T, f *model.Follows, at model.Draw) float64 {
	t.Helper()
	table, err := stanCall(t, f, at).Complete(t.Context(), (&models.Point{Draw: at}).Values())
	testkit.Must(t, err)
	return table.Column("log_lik")[0]
}

func TestTheMarginalDensityIsABruteForceSum(t *testing.T) {
	for _, accounts := range []int{5, 6, 8} { // each pads the groups of four differently
		world := simulate.New(simulate.Population{
			Users: 12, Accounts: accounts, MeanFollows: 3, InterestSD: 1, Seed: 1,
		})
		want := 0.0
		for user := range world.Follows.Users.Len() {
			want += testkit.BruteForce(distance.Family{}, []model.Draw{world.Truth},
				world.Follows.Row(user)).LogEvidence[0]
		}
		testkit.Near(t, "Stan's log likelihood", stanLogLik(t, world.Follows, world.Truth), want, 1e-3)
		testkit.Near(t, "stage two's", model.LogLikelihood(world.Family, world.Follows, world.Truth), want, 1e-3)
	}
}

func TestTheDensityInThePlaneIsABruteForceSum(t *testing.T) {
	world := simulate.New(simulate.Population{
		Users: 12, Accounts: 7, MeanFollows: 3, InterestSD: 1, InPlane: true, Seed: 1,
	})
	want := 0.0
	for user := range world.Follows.Len() {
		row := world.Follows.Row(user)
		want += testkit.BruteForceIn(testkit.WholePlane, world.Family, []model.Draw{world.Truth}, row).LogEvidence[0]
	}
	testkit.Near(t, "Stan's log likelihood", stanLogLik(t, world.Follows, world.Truth), want, 1e-3)
	testkit.Near(t, "stage two's", model.LogLikelihood(world.Family, world.Follows, world.Truth), want, 1e-3)
}

func TestTheHessianMatchesSecondDifferences(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 60, Accounts: 6, MeanFollows: 3, InterestSD: 1, Seed: 1})
	call, at := stanCall(t, world.Follows, world.Truth), (&models.Point{Draw: world.Truth}).Values()
	hessian, err := call.Hessian(t.Context(), at, 1)
	testkit.Must(t, err)
	split, err := call.Hessian(t.Context(), at, 3)
	testkit.Must(t, err)
	if !reflect.DeepEqual(split, hessian) {
		t.Error("the number of processes matters")
	}
	const step, gamma = 0.01, 2 * 6 // γ follows the intercepts and the slopes, as a logarithm
	want := 0.0
	for offset, weight := range map[float64]float64{-step: 1, 0: -2, step: 1} {
		at["gamma"] = world.Truth.Gamma * math.Exp(offset)
		density, err := call.LogDensity(t.Context(), at)
		testkit.Must(t, err)
		want += weight * density / (step * step)
	}
	testkit.Near(t, "the curvature in log gamma", hessian[gamma][gamma], want, 1e-3*math.Abs(want))
	testkit.Near(t, "a term off the diagonal", hessian[gamma][7], hessian[7][gamma], 1e-3)
}

func TestTheGainMultipliesTheGradientAndLeavesTheDensity(t *testing.T) {
	const gain = 1.25
	world := simulate.New(simulate.Population{Users: 60, Accounts: 6, MeanFollows: 3, InterestSD: 1, Seed: 1})
	call, at := stanCall(t, world.Follows, world.Truth), (&models.Point{Draw: world.Truth}).Values()
	measure := func() (density float64, curvature []float64) {
		density, err := call.LogDensity(t.Context(), at)
		testkit.Must(t, err)
		hessian, err := call.Hessian(t.Context(), at, 1)
		testkit.Must(t, err)
		return density, slices.Concat(hessian...)
	}
	trueDensity, trueCurvature := measure()
	data := testkit.ReadFile(t, call.Dir, call.Data)
	data = strings.Replace(data, `"force_gain": 1,`, fmt.Sprintf(`"force_gain": %g,`, gain), 1)
	testkit.WriteFile(t, call.Dir, call.Data, data)
	density, curvature := measure()
	testkit.Near(t, "the log density", density, trueDensity, 0)
	for i, want := range trueCurvature {
		testkit.Near(t, "the gradient's derivative", curvature[i], gain*want, 1e-6)
	}
}

// Users with hundreds of follows, one who follows everything, and a far-out camp.
func TestTheGridHoldsOnDenseData(t *testing.T) {
	world := simulate.New(simulate.Population{Users: 150, Accounts: 700, MeanFollows: 500, InterestSD: 2, Seed: 1})
	f := world.Follows
	for j := range f.Accounts {
		f.Edges = append(f.Edges, uint32(j))
		if j%20 == 0 {
			world.Truth.Phi[j] = 3.5
		}
	}
	f.Users.AppendString("everything")
	f.Starts = append(f.Starts, uint32(len(f.Edges)))
	want := model.LogLikelihood(world.Family, f, world.Truth)
	testkit.Near(t, "Stan's log likelihood", stanLogLik(t, f, world.Truth), want, 0.1)
}

const outputs = "parameters { vector[K] alpha; vector[K] phi; vector[J] theta; vector[J] beta; real gamma; " +
	"real mu_beta; real sigma_beta; }"

func TestAProgramGetsJustTheDataItDeclares(t *testing.T) {
	path := testkit.WriteFile(t, t.TempDir(), "mine.stan", `data { int J; int K; int N;
		array[N] int jj; array[N] int kk; array[N] int y;
		int n_chamber; array[K] int chamber; vector[K] Age; real prior_sd; } `+outputs)
	v, err := variant(t, path, models.Extras{
		Columns: map[string]models.Column{
			"chamber": {Cells: []string{"sen", "", "rep"}, Numbers: slices.Repeat([]float64{math.NaN()}, 3)},
			"age":     {Numbers: []float64{40, 50.5, 60}},
		},
		File: map[string]stan.Raw{"prior_sd": stan.Raw("0.5"), "unused": stan.Raw("1")},
	})
	testkit.Must(t, err)
	f := &model.Follows{Accounts: make([]string, 3), Starts: []uint32{0, 2, 3}, Edges: []uint32{0, 2, 1}}
	f.Users.AppendString("ann")
	f.Users.AppendString("bob")
	text, err := v.Data(f, nil).Marshal()
	testkit.Must(t, err)
	want := `{"Age":[40,50.5,60],"J":2,"K":3,"N":6,"chamber":[2,3,1],"jj":[1,2,1,2,1,2],` +
		`"kk":[1,1,2,2,3,3],"n_chamber":3,"prior_sd":0.5,"y":[1,0,0,1,1,0]}`
	if got := strings.Join(strings.Fields(string(text)), ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFaultsInAProgramAreFoundBeforeCompiling(t *testing.T) {
	const data = "data { int J; int K; %s }\n"
	for want, text := range map[string]string{
		"asks for the data age, which perch does not have": fmt.Sprintf(data, "vector[K] age;") + outputs,
		"has no real sigma_beta": fmt.Sprintf(data, "") + strings.Replace(outputs,
			"real sigma_beta;", "", 1),
		"has no real dispersion": "// perch: family = counts\n" + fmt.Sprintf(data,
			"") + outputs,
		`names the family "probit"`: "// perch: family = probit\n" + fmt.Sprintf(data,
			"") + outputs,
		`write "array[N] int y;" for "int y[N];"`: fmt.Sprintf(data, "int y[K];") + outputs,
		"line 2": fmt.Sprintf(data, "") + "parameters { vector[Q] x; }",
	} {
		_, err := variant(t, testkit.WriteFile(t, t.TempDir(), "mine.stan", text), models.Extras{})
		if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnEditToTheForceMakesAnotherProgram(t *testing.T) {
	source, err := models.Open("marginal")
	testkit.Must(t, err)
	unedited := source.Tokens()
	source.Files["include/force.stan"] += "gamma ~ normal(0.8, 0.2);"
	if slices.Equal(source.Tokens(), unedited) {
		t.Error("a prior in force.stan was overlooked")
	}
}

// One careless line makes every matrix an array of structs, and a gradient several
// times slower.
func TestTheFastProgramsKeepStructOfArrays(t *testing.T) {
	for _, name := range []string{"marginal", "party", "counts", "plane"} {
		cmd := exec.CommandContext(t.Context(), stankit.CmdStan(t).Tool("stanc"),
			"--O1", "--debug-mem-patterns", "--include-paths=.", "--o="+filepath.Join(t.TempDir(),
				"m.hpp"), name+".stan")
		out, err := cmd.CombinedOutput()
		if err != nil || !strings.Contains(string(out), ": SoA") || strings.Contains(string(out), ": AoS") {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
}
