package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/perch/perch/internal/testkit"
)

// resumable returns a job whose two stages each take a moment, and the folder of
// an undisturbed run of it.
func resumable(t *testing.T) (job func(out string, more ...string) []string, undisturbed string) {
	t.Helper()
	_, input := simulated(t, "--users", "20000", "--accounts", "24", "--mean-follows", "8")
	job = func(out string, more ...string) []string {
		return slices.Concat([]string{
			"run", "--out", out, "--set", "sample.users=400", "--set", "sample.min_follows=4",
		}, input, more)
	}
	undisturbed = t.TempDir()
	perch(t, 0, job(undisturbed)...)
	return job, undisturbed
}

// startUntil starts perch, and returns once a file that matches the pattern exists
// in dir, or perch has ended.
func startUntil(
	t *testing.T, dir, pattern string, args ...string,
) (cmd *exec.Cmd, output *bytes.Buffer, ended <-chan struct{}) {
	t.Helper()
	cmd, output = perchProcess(t, args...)
	testkit.Must(t, cmd.Start())
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the caller reads ProcessState
		close(done)
	}()
	for !holds(dir, pattern) {
		select {
		case <-done:
			return cmd, output, done
		case <-time.After(time.Millisecond):
		}
	}
	return cmd, output, done
}

// until waits for a condition. If it never holds, the test times out.
func until(condition func() bool) {
	for !condition() {
		time.Sleep(50 * time.Millisecond)
	}
}

func holds(dir, pattern string) bool {
	found, _ := fs.Glob(os.DirFS(dir), pattern)
	return len(found) > 0
}

func TestARunKilledAtAnyMomentResumesToTheSameBytes(t *testing.T) {
	job, undisturbed := resumable(t)
	rng := rand.New(rand.NewPCG(1, 1))
	// Each moment is a seeded delay after the run reaches one of these.
	milestones := []string{
		"run.json", "stan/mode.log", "stan/curvature-1-1.log", "stan/warmup-1-2.log", "stan/chain-*-1.log",
		"stan/chain-*.done", "stan/stage1.gob", "fit/*", ".perch/*-0.scores", ".perch/*-20.scores",
		".perch/*-38.scores",
		"accounts.csv", "users.csv",
	}
	killed := map[bool]int{} // by whether stage two had begun
	for moment := range 20 {
		out, milestone := filepath.Join(t.TempDir(), "résultats, essai 1"), milestones[moment%len(milestones)]
		cmd, _, ended := startUntil(t, out, milestone, job(out)...)
		time.Sleep(time.Duration(rng.IntN(10_000)) * time.Microsecond)
		_ = cmd.Process.Kill() // it may have just ended
		<-ended
		if cmd.ProcessState.ExitCode() == -1 {
			killed[holds(out, ".perch/*.scores")]++
		}
		for _, name := range []string{"users.csv", "accounts.csv", "fit/draws.csv"} {
			if holds(out, name) && testkit.ReadFile(t, out, name) != testkit.ReadFile(t, undisturbed, name) {
				t.Fatalf("after %s, a partial %s stands under its final name", milestone, name)
			}
		}

		hadFit, hadParts := holds(out, "stan/stage1.gob"), holds(out, ".perch/*.scores")
		resumed := perch(t, 0, job(out, "--set", fmt.Sprint("workers=", 1+moment%3))...)
		sameResults(t, out, undisturbed)
		if hadFit && strings.Contains(resumed, "Sampling") || hadParts && strings.Contains(resumed, "Scoring") &&
			!strings.Contains(resumed, "Carrying on") {
			t.Errorf("after %s, finished work was done again:\n%s", milestone, resumed)
		}
		for _, litter := range []string{".*[0-9]", "*/.*[0-9]", "stan/partial-*", ".perch/*.scores"} {
			if holds(out, litter) {
				t.Errorf("after %s, %s is left", milestone, litter)
			}
		}
	}
	t.Logf("killed %d times in stage one and %d in stage two", killed[false], killed[true])
	if killed[false] == 0 || killed[true] == 0 {
		t.Error("a stage was never interrupted")
	}
}

func TestOneFolderHasOneProcessAndCtrlCLeavesNoChild(t *testing.T) {
	_, input := simulated(t, "--users", "2000", "--accounts", "20")
	out := t.TempDir()
	endless := slices.Concat([]string{"fit", "--out", out, "--set", "stage1.draws=1000000"}, input)
	cmd, output, ended := startUntil(t, out, "stan/partial-chain-*-1.csv", endless...)
	if second := perch(t, exitBadInput, endless...); !strings.Contains(second, "another perch is working in") {
		t.Errorf("a second process said: %s", second)
	}
	until(func() bool { return strings.Contains(perch(t, 0, "status", out), "/ 1000000") })
	children, err := exec.CommandContext(t.Context(), "pgrep", "-P", strconv.Itoa(cmd.Process.Pid)).Output()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Process.Signal(syscall.SIGINT))
	<-ended
	if cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("got %v:\n%s", cmd.ProcessState, output)
	}
	for _, child := range strings.Fields(string(children)) {
		if pid, _ := strconv.Atoi(child); testkit.Running(t, pid) {
			t.Errorf("the child %d lives on", pid)
		}
	}
}

// A limit on the size of files fails writes part-way, as a full disk does.
func TestARunThatCannotWriteResumesToTheSameBytes(t *testing.T) {
	job, undisturbed := resumable(t)
	out := t.TempDir()
	for _, kib := range []int{1, 8, 100, 500, 1000} {
		limited := exec.CommandContext(t.Context(), "bash", append([]string{
			"-c", fmt.Sprintf(`trap '' XFSZ; ulimit -f %d; exec perch "$@"`, kib), "perch",
		}, job(out)...)...)
		if output, _ := limited.CombinedOutput(); limited.ProcessState.ExitCode() != exitFailed ||
			holds(out, "users.csv") {
			t.Fatalf("at %d KiB: %v\n%s", kib, limited.ProcessState, output)
		}
	}
	perch(t, 0, job(out)...)
	sameResults(t, out, undisturbed)
}

func TestRowOrderChangesNoByte(t *testing.T) {
	job, undisturbed := resumable(t)
	out := t.TempDir()
	args := job(out, "--set", "workers=5")
	at := slices.Index(args, "--follows") + 1
	rows := slices.Collect(strings.Lines(testkit.ReadFile(t, args[at])))
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows)-1, func(i, j int) { rows[i+1], rows[j+1] = rows[j+1], rows[i+1] })
	args[at] = testkit.WriteFile(t, t.TempDir(), "shuffled.csv", strings.Join(rows, ""))
	perch(t, 0, args...)
	sameResults(t, out, undisturbed)
}

func TestARunUnderNohupOutlivesAHangUp(t *testing.T) {
	_, input := simulated(t, "--users", "2000", "--accounts", "20")
	out := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "nohup", append([]string{"perch", "fit", "--out", out}, input...)...)
	testkit.Must(t, cmd.Start())
	until(func() bool { return holds(out, "run.json") })
	testkit.Must(t, cmd.Process.Signal(syscall.SIGHUP))
	testkit.Must(t, cmd.Wait())
}
