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
	model := &Model{Program: &Program{}, Path: script(t, dir, "model", body)}
	return Call{Model: model, Dir: dir, Name: "c", Data: "data.json"}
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
		logEnd := "after “Exception initializing step size.”; see " + c.Path(".log")
		failure, ok := errors.AsType[*Failure](err)
		if !ok || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), logEnd) {
			t.Fatalf("got %v, want %q", err, want)
		}
		if failure.Killed() != (want == "segmentation fault") || failure.Numerical() != (want == "exit status 1") {
			t.Errorf("%s: killed %t, numerical %t", want, failure.Killed(), failure.Numerical())
		}
		if exists(c.Path(".csv")) {
			t.Errorf("%s: the chain has its final name", want)
		}
	}
}

func TestAClimbThatEndsOnAFailedLineSearchKeepsThePointReached(t *testing.T) {
	const writePoint = "printf 'lp__,gamma\\n-3,0.9\\n' > partial-c.csv\n"
	c := scripted(t, writePoint+"echo '  Line search failed to achieve a sufficient decrease'; exit 70")
	table, err := c.Optimize(t.Context(), Values{}, 10)
	if err != nil || table.At(0, "gamma")[0] != 0.9 {
		t.Errorf("got %v, %v", table, err)
	}
	if _, err := scripted(t, writePoint+"exit 70").Optimize(t.Context(), Values{}, 10); err == nil {
		t.Error("another failure was taken for a result")
	}
}

func TestAHessianWithNaNIsNotTakenForAFullDisk(t *testing.T) {
	c := scripted(t, `printf 'energy__,x,p_x,g_x\n1,2,3,4\n' | tee partial-c-0.csv > partial-c-0-diagnostic.csv
		printf 'lp__,g_x\n0,1\n0,nan\n' > partial-c-1.csv`)
	if _, err := c.Hessian(t.Context(), Values{}, 1); !errors.Is(err, ErrNotFinite) {
		t.Errorf("got %v", err)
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
		testkit.Must(t, sample(t.Context(), c))
		testkit.Must(t, sample(t.Context(), c))
		if runs := len(testkit.ReadFile(t, c.Dir, "runs")); runs != i+1 {
			t.Fatalf("after change %d it had run %d times", i, runs)
		}
	}
}

// The command line is part of a finished call's key, so a change in it would run
// every stored chain again.
func TestCommandLines(t *testing.T) {
	c := scripted(t, `echo "$@" > args; cp whole.csv partial-c.csv`)
	c.ID = 2
	c.Seed = 4294967295
	expect := func(err error, want string) {
		t.Helper()
		testkit.Must(t, err)
		want = "id=2 random seed=4294967295 data file=data.json output file=partial-c.csv " + want + "\n"
		if got := testkit.ReadFile(t, c.Dir, "args"); got != want {
			t.Errorf("got  %swant %s", got, want)
		}
	}
	_, err := c.Optimize(t.Context(), nil, 50)
	expect(err, "sig_figs=17 init=c-init.json method=optimize jacobian=true iter=50 algorithm=lbfgs history_size=30")
	_, err = c.Laplace(t.Context(), nil, 2)
	expect(err, "sig_figs=17 method=laplace mode=c-init.json draws=2 calculate_lp=false")
	_, err = c.Complete(t.Context(), nil)
	expect(err, "sig_figs=17 init=c-init.json method=sample num_warmup=0 num_samples=1 adapt engaged=false "+
		"algorithm=fixed_param")
	_, err = c.LogDensity(t.Context(), nil)
	expect(err, "sig_figs=17 method=log_prob constrained_params=c-init.json")
	sampler := Sampler{"thin": "3", "window": "0", "delta": "0.9", "metric_file": "data.json", "engine": "static"}
	_, err = c.Sample(t.Context(), nil, 40, 2, sampler, func(int) {})
	expect(err, "refresh=1 sig_figs=9 init=c-init.json method=sample num_warmup=40 num_samples=6 thin=3 "+
		"adapt delta=0.9 window=0 algorithm=hmc engine=static metric_file=data.json")
}

func TestCancellingEndsGrandchildrenToo(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	grandchild := 0
	child := process{path: script(t, dir, "make", "sleep 600 & echo $!; wait"), log: filepath.Join(dir, "log")}
	child.onLine = func(line string) {
		if pid, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
			grandchild = pid
			cancel()
		}
	}
	err := child.run(ctx)
	if !errors.Is(err, context.Canceled) || grandchild == 0 {
		t.Fatalf("got %v, and grandchild %d", err, grandchild)
	}
	for testkit.Running(t, grandchild) {
		time.Sleep(10 * time.Millisecond) // if it lives on, the test times out
	}
}
