package orchestrate

import (
	"io"
	"strings"
	"testing"

	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/orchestrate/config"
)

// keysOf returns the keys of each step of a job on the stored follows, then of its data.
func keysOf(t *testing.T, settings ...string) [4]string {
	t.Helper()
	cfg, err := config.Load(t.Context(), "", config.Flags{
		Follows: []string{testkit.Root("cmd/perch/testdata/format1-follows.csv")}, Out: t.TempDir(),
		Set: append([]string{"stage1.draws=500"}, settings...),
	})
	testkit.Must(t, err)
	j, err := readAndSample(t.Context(), cfg, Options{Report: progress.New(io.Discard)})
	testkit.Must(t, err)
	return [4]string{j.StageOne.Key, j.Scale.Key, j.StageTwo.Key, j.StageTwo.DataKey}
}

func withProgram(t *testing.T, text string) string {
	t.Helper()
	return "stage1.model=" + testkit.WriteFile(t, t.TempDir(), "mine.stan", text)
}

const program = `parameters { real gamma; } model { gamma ~ normal(0.8, 0.2); print("a // b"); }`

// Stored folders hold these keys. If they change, so does the folder's format.
func TestKeysArePinned(t *testing.T) {
	want := [4]string{
		"332564a59aa20660a7a09e0e", "6d64251a291a0b0ee4bd48ab", "5e9db5e43f7fa90e86ec9058", "699b87038726e8bdc90812ee",
	}
	if got := keysOf(t, withProgram(t, program), "scale.placed=0"); got != want {
		t.Errorf("got %q", got)
	}
	want = [4]string{want[0], "d3273d789c6e9fcdc12fd481", "656eba56a82779879e1bfa6f", "bec9d09c4c7a7b6fce20639c"}
	if got := keysOf(t, withProgram(t, program)); got != want {
		t.Errorf("with a placed account, got %q", got)
	}
	if got := keysOf(t)[0]; got != "fe20d5a974c50bbc0f21cb2c" {
		t.Errorf("the built-in program's key is %s", got)
	}
}

func TestKeysDependOnWhatChangesAResultAndNothingElse(t *testing.T) {
	base := keysOf(t, withProgram(t, program))
	edited := func(from, to string) string { return withProgram(t, strings.Replace(program, from, to, 1)) }
	for setting, firstChanged := range map[string]int{
		edited("model", "// A comment.\n/* And\nanother. */\n\n\tmodel"): 3,
		"workers=7":                3,
		"stage1.enforce=false":     3,
		"stage2.method=quadrature": 2,
		"output.format=parquet":    2,
		"seed=2":                   0,
		"stage1.draws=600":         0,
		"stage1.sampler.delta=0.9": 0,
		"anchors.right=account1":   0,
		edited("0.2", "0.3"):       0,
		edited("// b", "// c"):     0,
	} {
		got := keysOf(t, withProgram(t, program), setting)
		for step := range 3 {
			if changed := got[step] != base[step]; changed != (step >= firstChanged) {
				t.Errorf("with %s, the key of step %d changed: %t", setting, step+1, changed)
			}
		}
	}
}
