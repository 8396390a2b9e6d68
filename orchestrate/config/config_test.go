package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/testkit"
)

func load(t *testing.T, text string, flags Flags) (*Config, error) {
	t.Helper()
	return Load(t.Context(), testkit.WriteFile(t, t.TempDir(), "job.yaml", text), flags)
}

func TestValuesAreKeptAsTyped(t *testing.T) {
	c, err := load(t, "\ufeffanchors:\r\n  left: Smith, John\r\n  right: [0123, NO, 1e3, SenX]\r\n"+
		"Sample: {users: 10_000}\r\nseed: 010\r\n"+
		"stage1:\r\n  sampler: {stepsize: 1e-5}\r\nexecutor.time: 1:30:00\r\noutput:\r\n", Flags{})
	testkit.Must(t, err)
	got := []any{c.Anchors, c.Sample.Users, c.Seed, c.Stage1.Sampler["stepsize"], c.Executor.Time}
	anchors := Anchors{Left: []string{"Smith, John"}, Right: []string{"0123", "NO", "1e3", "SenX"}}
	want := []any{anchors, 10000, uint32(10), "0.00001", "1:30:00"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Setenv("PERCH_SEED", "2")
	t.Setenv("PERCH_STAGE1_CHAINS", "3")
	t.Setenv("PERCH_ANCHORS_LEFT", "[D, I]")
	t.Setenv("PERCH_INPUT_ACCOUNTS", "here.csv")
	t.Setenv("PERCH_OF_A_SCRIPT", "ignored")
	const job = "seed: 1\nworkers: 7\nstage1: {chains: 1}\ninput: {follows: f.csv, accounts: a.csv}"
	c, err := load(t, job, Flags{Set: []string{"seed=9"}})
	testkit.Must(t, err)
	dir := filepath.Dir(c.File)
	got := []any{c.Seed, c.Stage1.Chains, c.Workers, c.Anchors.Left, c.Input.Follows, c.Input.Accounts, c.Output.Dir}
	want := []any{uint32(9), 3, 7, []string{"D", "I"}, []string{dir + "/f.csv"}, "here.csv", dir + "/results"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMistakesNameTheLineAndTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"stage1:\n  chain: 4":  "job.yaml:2: unknown key stage1.chain; did you mean stage1.chains?",
		"ancors:\n  left: [D]": "job.yaml:1: unknown key ancors; did you mean anchors?",
		"seed: 1\ninterest_prior: wide": "job.yaml:2: unknown key interest_prior; " +
			"did you mean stage2.interest_prior?",
		"sample:\n  users: 10.9":             `job.yaml:2: sample.users: "10.9" is not a whole number`,
		"seed: -1":                           `job.yaml:1: seed: "-1" is not a whole number from 0`,
		"seed: 1\nseed: 2":                   "job.yaml:2: seed is already set at",
		"seed: [1, 2]":                       "takes one value",
		"stage2: quadrature":                 "job.yaml:1: expected",
		"stage2: {method: hmc}":              "is not one of: mh, quadrature, random-walk",
		"stage1: {max_rhat: .nan}":           "is not a number",
		"stage1: {model: mine}":              "the path of a .stan file",
		"stage1: {sampler: {int_time: 2}}":   "needs stage1.sampler.engine: static",
		"input: {encoding: klingon}":         "not a known encoding",
		"anchors:\n  left: [@aoc]":           "put quotes round",
		"executor: {flags: [--qos, normal]}": "one item with its value",
	} {
		if _, err := load(t, text, Flags{}); !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	t.Setenv("PERCH_STAGE1_DRAW", "5")
	if _, err := load(t, "", Flags{}); err == nil || !strings.Contains(err.Error(), "$PERCH_STAGE1_DRAWS?") {
		t.Errorf("got %v", err)
	}
}

func TestAVariableThatNamesASectionIsRefused(t *testing.T) {
	for name, want := range map[string]string{
		"PERCH_SAMPLE":         "$PERCH_SAMPLE_USERS",
		"PERCH_EXECUTOR":       "$PERCH_EXECUTOR_KIND",
		"PERCH_STAGE1":         "$PERCH_STAGE1_CHAINS",
		"PERCH_STAGE1_SAMPLER": "$PERCH_STAGE1_SAMPLER_DELTA",
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "500")
			_, err := load(t, "sample: {users: 777}", Flags{})
			if !errors.Is(err, fault.ErrInput) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want it to name %s", err, want)
			}
		})
	}
}

// Keys find their fields by name, which the compiler cannot check.
func TestEveryKeyReachesTheFieldOfItsName(t *testing.T) {
	candidates := []string{
		"/x.stan", "200", "3", "2", "0", "0.5", "false", "latin1", "laplace", "static", "dense_e", "sample",
		"quadrature",
		"stage-one", "parquet", "slurm", "--qos=long",
	}
	for key := range parsers {
		reaches := func(candidate string) bool {
			set := []string{key + "=" + candidate}
			if key == "stage1.sampler.int_time" {
				set = append(set, "stage1.sampler.engine=static")
			}
			c, err := Load(t.Context(), "", Flags{Set: set})
			return err == nil && strings.Trim(jsonField(t, c, key), "[]") == candidate
		}
		if !slices.ContainsFunc(candidates, reaches) {
			t.Errorf("no value of %s reaches its field", key)
		}
	}
}

// jsonField prints the field of c that has the given path of JSON names.
func jsonField(t *testing.T, c *Config, key string) string {
	t.Helper()
	encoded, err := json.Marshal(c)
	testkit.Must(t, err)
	var field any
	testkit.Must(t, json.Unmarshal(encoded, &field))
	for name := range strings.SplitSeq(key, ".") {
		field = field.(map[string]any)[name]
	}
	return fmt.Sprint(field)
}

func TestTheShippedJobShowsTheDefaults(t *testing.T) {
	shipped, err := Load(t.Context(), testkit.Root("config.yaml"), Flags{})
	testkit.Must(t, err)
	defaults, err := Load(t.Context(), "", Flags{Out: testkit.Root("results")})
	testkit.Must(t, err)
	shipped.Input = defaults.Input
	shipped.Anchors = defaults.Anchors
	shipped.File = ""
	if !reflect.DeepEqual(shipped, defaults) {
		t.Errorf("config.yaml has %+v, and the defaults are %+v", shipped, defaults)
	}
}

func TestEveryKeyIsInTheManualAndTheExamplesLoad(t *testing.T) {
	manual := testkit.ReadFile(t, testkit.Root("docs/job-file.md"))
	for key := range parsers {
		if !strings.Contains(manual, "`"+strings.TrimPrefix(key, "stage1.sampler.")+"`") {
			t.Errorf("docs/job-file.md lacks %s", key)
		}
	}
	for _, name := range []string{"barbera-2015.yaml", "as-published.yaml", "slurm.yaml", "multi-party.yaml"} {
		_, err := Load(t.Context(), testkit.Root("examples", name), Flags{})
		testkit.Must(t, err)
	}
}
