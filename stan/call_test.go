package stan

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/perch/perch/internal/testkit"
)

func script(t *testing.T, dir, name, body string) string {
	t.Helper()
	path := testkit.WriteFile(t, dir, name, "#!/bin/sh\n"+body+"\n")
	testkit.Must(t, os.Chmod(path, 0o755))
	return path
}

// scripted returns a call whose model is a shell script, to stage the failures
// that the real CmdStan has too rarely to test.
func scripted(t *testing.T, body string) Call {
	t.Helper()
	dir := t.TempDir()
	testkit.WriteFile(t, dir, "data.json", "{}")
	testkit.WriteFile(t, dir, "whole.csv", chain)
	return Call{Model: &Model{Program: &Program{}, Path: script(t, dir, "model", body)}, Dir: dir, Name: "c", Data: "data.json"}
}

func sample(ctx context.Context, c Call) error {
	_, err := c.Sample(ctx, Values{}, 0, 2, Sampler{}, func(int) {})
	return err
}

func TestAFailedChainIsReportedWithItsLog(t *testing.T) {
	for want, body := range map[string]string{
		"segmentation fault": "kill -SEGV $$",
		"exit status 1":      "exit 1",
		"is cut off":         "head -c 110 whole.csv > partial-c.csv",
		"it has 1 of 2":      "head -4 whole.csv > partial-c.csv",
		"no draws":           "head -1 whole.csv > partial-c.csv",
		"no such file":       "",
	} {
		c := scripted(t, "echo 'Iteration: 1 / 2'; echo 'Exception initializing step size.' >&2\n"+body)
		err := sample(t.Context(), c)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "ends:\n    Exception initializing step size.") {
			t.Errorf("got %v, want %q", err, want)
		}
		if exists(c.Path(".csv")) {
			t.Errorf("%s: the chain has its final name", want)
		}
	}
}

func TestAFinishedCallRunsAgainOnlyIfAnInputChanges(t *testing.T) {
	c := scripted(t, "printf x >> runs; cp whole.csv partial-c.csv")
	for i, change := range []func(){
		func() {},
		func() { c.Seed++ },
		func() { testkit.WriteFile(t, c.Dir, "data.json", `{"n": 1}`) },
		func() { c.Model.Source = []byte("model {}") },
		func() { testkit.WriteFile(t, c.Dir, "c.csv", chain[:50]) },
	} {
		change()
		testkit.Must(t, errors.Join(sample(t.Context(), c), sample(t.Context(), c)))
		if runs := len(testkit.ReadFile(t, c.Dir, "runs")); runs != i+1 {
			t.Fatalf("after change %d it had run %d times", i, runs)
		}
	}
}

func TestCancellingEndsGrandchildrenToo(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	grandchild := 0
	err := process{path: script(t, dir, "make", "sleep 600 & echo $!; wait"), log: filepath.Join(dir, "log"), onLine: func(line string) {
		if pid, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
			grandchild = pid
			cancel()
		}
	}}.run(ctx)
	if !errors.Is(err, context.Canceled) || grandchild == 0 {
		t.Fatalf("got %v, and grandchild %d", err, grandchild)
	}
	for testkit.Running(t, grandchild) {
		time.Sleep(10 * time.Millisecond) // if it lives on, the test times out
	}
}
