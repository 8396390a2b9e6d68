//go:build long

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/testkit"
	"github.com/perch/perch/internal/testkit/panel"
	"github.com/perch/perch/model/simulate"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|r|python)\n(.*?)```")

// The page's blocks run in order, in one folder. Each recipe prints "NAME estimate se error".
func TestLongRecipesFindTheTruth(t *testing.T) {
	const users, slope = 8000, 3.0
	p := panel.Population{
		Population: simulate.Population{Accounts: 30, MeanFollows: 3, InterestSD: 1.2, Seed: 1},
		Gap:        0.8, Slope: 0.3, Keenness: 1,
	}.Draw(users, 2)
	floats.AddConst(18, p.Age) // or the normal's tail gives a negative age, which regress queries
	rng, spending := rand.New(rand.NewPCG(1, 1)), make([]float64, users)
	var ofB []float64
	for user, theta := range p.Theta {
		spending[user] = slope*theta + 2*p.InB[user] + 0.1*p.Age[user] + 4*rng.NormFloat64()
		if p.InB[user] == 1 {
			ofB = append(ofB, theta)
		}
	}
	_, simpleSlope := stat.LinearRegression(p.Theta, spending, nil, false)
	truths := map[string]struct{ value, largestSE float64 }{
		"slope": {slope, 0.15}, "simple_slope": {simpleSlope, 0.15}, "median": {median(ofB), 0.05},
	}
	dir := filepath.Dir(runPanel(t, p))
	file := panelFile(t, p, "spending", func(user int) string { return fmt.Sprint(spending[user]) })
	testkit.WriteFile(t, dir, "panel.csv", testkit.ReadFile(t, file))

	interpreters := map[string]string{"sh": "sh", "r": "Rscript", "python": "python3"}
	blocks := codeBlock.FindAllStringSubmatch(testkit.ReadFile(t, testkit.Root("docs/using-scores.md")), -1)
	if len(blocks) <= len(truths) {
		t.Fatalf("the page has only %d blocks of code", len(blocks))
	}
	for _, block := range blocks {
		language, code := block[1], block[2]
		t.Run(language, func(t *testing.T) {
			interpreter, err := exec.LookPath(interpreters[language])
			if err != nil {
				t.Skipf("this recipe needs %s on the PATH", interpreters[language])
			}
			var stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), interpreter, analysisFile(t, "recipe", code))
			cmd.Dir, cmd.Stderr = dir, &stderr
			output, err := cmd.Output()
			if err != nil {
				t.Fatalf("%s: %v\n%s", code, err, &stderr)
			}
			if language == "sh" {
				return
			}
			var (
				name         string
				estimate, se float64
			)
			_, err = fmt.Sscanf(string(output), "%s %g se %g", &name, &estimate, &se)
			testkit.Must(t, err)
			within(t, name, estimate, truths[name].value-3*se, truths[name].value+3*se)
			within(t, "its standard error", se, truths[name].largestSE/10, truths[name].largestSE)
		})
	}
}
