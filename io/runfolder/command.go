package runfolder

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/perch/perch/internal/shell"
)

// scoreCommand returns the command that repeats a folder's stage two against its own fit.
func scoreCommand(dir string, record *Record) string {
	two := record.StageTwo
	var files struct{ Follows []string }
	var input map[string]any
	// run.json is only a file: what it has lost is left out of the command.
	_ = json.Unmarshal(two.Settings["input"], &files)
	_ = json.Unmarshal(two.Settings["input"], &input)

	words := []string{"perch", "score", "--fit", dir, "--out", dir}
	set := func(key string, value any) { words = append(words, "--set", fmt.Sprintf("%s=%v", key, value)) }
	for _, path := range files.Follows {
		words = append(words, "--follows", path)
	}
	for _, key := range slices.Sorted(maps.Keys(input)) {
		if text, _ := input[key].(string); text != "" {
			set("input."+key, text)
		}
	}
	set("seed", string(two.Settings["seed"]))
	set("stage2.method", two.Method)
	set("stage2.draws", two.Draws)
	set("stage2.interest_prior", two.InterestPrior)
	set("output.format", two.Format)
	if two.UserDraws > 0 {
		set("output.draws", two.UserDraws)
	}
	if record.waivesLimits() {
		set("stage1.enforce", false)
	}
	return shell.Quote(words...)
}

// waivesLimits reports whether the users were scored without enforcing stage one's limits.
func (r *Record) waivesLimits() bool {
	if r.StageOne != nil && r.StageOne.Diagnostics != nil {
		return !r.StageOne.Diagnostics.Converged
	}
	var stageOne struct{ Enforce bool }
	return json.Unmarshal(r.Config["stage1"], &stageOne) == nil && !stageOne.Enforce
}
