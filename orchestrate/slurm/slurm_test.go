package slurm

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAScriptPassesAnyTextAsOneArgument(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching("[a é,'\"$`\\\\;#*~(\n%-]{0,8}"), 1, 4).Draw(r, "words")
		cmd := exec.CommandContext(t.Context(), "sh")
		cmd.Stdin = strings.NewReader(Job{Command: append([]string{"printf", "%s|"}, words...)}.script())
		if out, err := cmd.Output(); err != nil || string(out) != strings.Join(words, "|")+"|" {
			r.Fatalf("got %q, %v", out, err)
		}
	})
}
