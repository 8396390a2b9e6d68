//go:build slurm

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/perch/perch/internal/testkit"
)

func slurm(t *testing.T, command string, args ...string) string {
	t.Helper()
	if os.Getenv("SLURM_CONF") == "" {
		t.Fatal(`these tests need their own cluster; run "make test-slurm"`)
	}
	out, err := exec.CommandContext(t.Context(), command, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

func emptyQueue(t *testing.T) func() bool {
	t.Helper()
	return func() bool { return slurm(t, "squeue", "--all", "--noheader") == "" }
}

func wantText(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("there is no %q in:\n%s", phrase, text)
		}
	}
}

var onSlurm = []string{
	"--set", "executor.kind=slurm", "--set", "executor.shards=4", "--set", "executor.time=10", "--set",
	"executor.memory=1G",
}

func TestSlurmResubmitsOnlyAKilledShardAndMatchesALocalRun(t *testing.T) {
	until(emptyQueue(t))
	// The random walk is slow enough for a shard to be caught part-way.
	_, input := simulated(t, "--users", "1200", "--accounts", "20")
	job := slices.Concat([]string{"run", "--set", "stage2.method=random-walk", "--set", "output.draws=3"}, input)
	local, out := t.TempDir(), filepath.Join(t.TempDir(), "résultats, it's 100% $HOME")
	perch(t, 0, append(job, "--out", local)...)

	job = slices.Concat(job, onSlurm, []string{"--out", out})
	cmd, output, ended := startUntil(t, out, ".perch/*-20.scores", job...) // the second shard's parts are 18 to 36
	array := slurm(t, "squeue", "--noheader", "--states=running", "--format=%F")
	slurm(t, "scancel", "--batch", "--signal=KILL", strings.Fields(array)[0]+"_2")
	<-ended
	if cmd.ProcessState.ExitCode() != exitFailed ||
		!strings.Contains(output.String(), "the shards [2] did not finish") {
		t.Fatalf("got %v:\n%s", cmd.ProcessState, output)
	}
	if status := perch(t, 0, "status", out); !strings.Contains(status, "shard 3: 19 of 19 parts") ||
		strings.Contains(status, "shard 2: 19 of") {
		t.Errorf("status said:\n%s", status)
	}
	if scripts := perch(t, 0, append(job, "--dry-run")...); !strings.Contains(scripts, "--array=2 ") ||
		strings.Contains(scripts, "# fit") {
		t.Errorf("it would resubmit:\n%s", scripts)
	}

	firstShard, fit := testkit.ReadFile(t, out, "slurm/score-1.log"), testkit.ReadFile(t, out, "slurm/fit.log")
	perch(t, 0, append(job, "--set", "executor.time=20")...)
	sameResults(t, out, local)
	if testkit.ReadFile(t, out, "user-draws.csv") != testkit.ReadFile(t, local, "user-draws.csv") {
		t.Error("the draws differ from a local run's")
	}
	if !strings.Contains(testkit.ReadFile(t, out, "slurm/score-2.log"), "Carrying on") ||
		testkit.ReadFile(t, out, "slurm/score-1.log") != firstShard ||
		testkit.ReadFile(t, out, "slurm/fit.log") != fit {
		t.Error("finished work was done again")
	}
}

func TestSlurmMatchesALocalRunInThePlane(t *testing.T) {
	until(emptyQueue(t))
	_, input := simulated(t, strings.Fields("--dimensions 2 --users 1200 --accounts 12 --mean-follows 4")...)
	job := slices.Concat([]string{"run"}, input, strings.Fields(
		"--set scale.dimensions=2 --set sample.users=300 --set stage1.draws=40 --set stage1.retries=0 "+
			"--set stage1.enforce=false"))
	local, out := t.TempDir(), t.TempDir()
	perch(t, 0, append(job, "--out", local)...)
	perch(t, 0, slices.Concat(job, onSlurm, []string{"--out", out})...)
	sameResults(t, out, local)
}

func TestSlurmDetachesRejoinsAndCancels(t *testing.T) {
	until(emptyQueue(t))
	_, input := simulated(t, "--users", "2500", "--accounts", "20")
	out := t.TempDir()
	job := slices.Concat([]string{"run", "--out", out}, input, onSlurm)
	held := append(slices.Clone(job), "--set", "executor.flags=[--hold]")
	perch(t, 0, append(held, "--detach")...)
	queued := slurm(t, "squeue", "--noheader", "--format=%i")
	if said := perch(t, 0, append(held, "--detach")...); !strings.Contains(said, "already in Slurm's queue") ||
		slurm(t, "squeue", "--noheader", "--format=%i") != queued {
		t.Errorf("a second submission said: %s", said)
	}
	if said := perch(t, exitBadInput, append(job, "--set", "executor.kind=local")...); !strings.Contains(said,
		"Slurm still has jobs") {
		t.Errorf("a local run said: %s", said)
	}
	wantText(t, perch(t, exitBadInput, append(held, "--detach", "--set", "seed=2")...), "Slurm still has jobs")
	if status := perch(t, 0, "status", out); strings.Count(status, "PENDING") != 3 {
		t.Errorf("status said:\n%s", status)
	}

	testkit.Must(t, os.Remove(filepath.Join(out, ".perch/slurm.lock")))
	cmd, output, ended := startUntil(t, out, ".perch/slurm.lock", held...)
	testkit.Must(t, cmd.Process.Signal(syscall.SIGINT))
	<-ended
	if cmd.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("after Ctrl-C: %v\n%s", cmd.ProcessState, output)
	}
	until(emptyQueue(t)) // held jobs leave it only if cancelled

	perch(t, 0, append(job, "--detach")...)
	wantText(t, perch(t, 0, job...), "already in Slurm's queue", "users scored")
	wantText(t, perch(t, 0, append(job, "--set", "executor.kind=local")...), "Stage two is already done")
	scored := t.TempDir()
	perch(t, 0, slices.Concat([]string{"score", "--fit", out, "--out", scored}, input, onSlurm)...)
	if testkit.ReadFile(t, scored, "users.csv") != testkit.ReadFile(t, out, "users.csv") {
		t.Error("scoring against the fit gave other scores than the run")
	}
}

func TestSlurmPassesOnRefusalsAndExitCodes(t *testing.T) {
	until(emptyQueue(t))
	_, input := simulated(t, "--users", "1000", "--accounts", "20")
	job := slices.Concat([]string{"run", "--out", t.TempDir()}, input, onSlurm)
	if said := perch(t, exitBadInput, append(job, "--set", "executor.partition=none such")...); !strings.Contains(said,
		"nvalid partition") {
		t.Errorf("got %s", said)
	}
	perch(t, exitNotConverged, append(job, "--set", "stage1.draws=10", "--set", "stage1.retries=0")...)

	broken := testkit.WriteFile(t, t.TempDir(), "follows.csv", "user,account\nann,\"one\n")
	job = slices.Concat([]string{"run", "--out", t.TempDir(), "--follows", broken}, onSlurm)
	wantText(t, perch(t, exitBadInput, job...), "Submitted jobs", "perch: "+broken)
	wantText(t, perch(t, 0, "status", job[2]), "not begun", "a job stopped: "+broken)
	perch(t, 0, slices.Concat(job[:3], input)...)
	if status := perch(t, 0, "status", job[2]); strings.Contains(status, "Slurm") {
		t.Errorf("after a local run, status said:\n%s", status)
	}
}

func TestSlurmReadsOnANodeWithTheLoginNodesCmdStan(t *testing.T) {
	until(emptyQueue(t))
	dir, _ := simulated(t, "--users", "1000", "--accounts", "20")
	t.Chdir(dir)
	job := slices.Concat([]string{"fit", "--follows", "follows.csv", "--accounts", "accounts.csv"}, onSlurm)
	// The node starts elsewhere, and a search for CmdStan there would fail.
	job = append(job, "--set", "executor.flags=[--chdir=/, '--export=ALL,CMDSTAN=/nowhere']")
	said := perch(t, 0, job...)
	onNode := []string{"Reading follows", "Stage one fits", "Fitting the scale"}
	wantText(t, testkit.ReadFile(t, "results/slurm/fit.log"), onNode...)
	if slices.ContainsFunc(onNode, func(step string) bool { return strings.Contains(said, step) }) {
		t.Errorf("the login node did a node's work:\n%s", said)
	}
}

func TestSlurmReplacesResultsOnlyWithForce(t *testing.T) {
	until(emptyQueue(t))
	_, input := simulated(t, "--users", "1000", "--accounts", "20")
	out, local := t.TempDir(), t.TempDir()
	perch(t, 0, slices.Concat([]string{"run", "--out", local, "--set", "seed=2"}, input)...)
	job := slices.Concat([]string{"run", "--out", out}, input)
	perch(t, 0, job...)
	users := testkit.ReadFile(t, out, "users.csv")

	job = append(job, onSlurm...)
	wantText(t, perch(t, 0, job...), "users scored")
	job = append(job, "--set", "seed=2")
	wantText(t, perch(t, exitBadInput, job...), "--force")
	// The folder is finished, but not by a job that Slurm drops before it starts.
	cmd, output, ended := startUntil(t, out, "run.json", append(job, "--force", "--set", "executor.flags=[--hold]")...)
	until(func() bool { return strings.Count(slurm(t, "squeue", "--noheader"), "JobHeldUser") == 3 })
	slurm(t, "scancel", "--partition=test")
	<-ended
	wantText(t, output.String(), "the fit job did not finish")
	if cmd.ProcessState.ExitCode() != exitFailed || testkit.ReadFile(t, out, "users.csv") != users {
		t.Fatalf("got %v, or other scores:\n%s", cmd.ProcessState, output)
	}

	perch(t, 0, append(job, "--force")...)
	sameResults(t, out, local)
	wantText(t, testkit.ReadFile(t, out, "slurm/fit.log"), "Reading follows")
}

// asNobody returns a folder of the user nobody, and a way to run commands there as that user.
func asNobody(t *testing.T) (home string, command func(name string, args ...string) *exec.Cmd) {
	t.Helper()
	const nobody = 65534
	home = t.TempDir()
	testkit.Must(t, os.Chmod(filepath.Dir(home), 0o711))
	testkit.Must(t, os.Chown(home, nobody, nobody))
	self, err := os.Executable()
	testkit.Must(t, err)
	testkit.Must(t, os.Chmod(testkit.WriteFile(t, home, "perch", testkit.ReadFile(t, self)), 0o755))
	return home, func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), name, args...)
		cmd.Dir = home
		cmd.Env = append(cmd.Environ(), "HOME="+home)
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		return cmd
	}
}

func TestSlurmFindsJobsInAHiddenPartition(t *testing.T) {
	until(emptyQueue(t))
	data, input := simulated(t, "--users", "1000", "--accounts", "20")
	perch(t, 0, slices.Concat([]string{"run", "--out", filepath.Join(data, "local")}, input)...)
	home, command := asNobody(t) // root sees every partition
	testkit.Must(t, os.CopyFS(home, os.DirFS(data)))
	output := func(name string, args ...string) string {
		t.Helper()
		out, err := command(name, args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%s %v: %v\n%s", name, args, err, out)
		}
		return string(out)
	}
	job := []string{"score", "--fit", "local", "--follows", "follows.csv", "--accounts", "accounts.csv"}
	job = slices.Concat(job, onSlurm, []string{"--set", "executor.partition=hidden"})
	output("./perch", append(job, "--detach", "--set", "executor.flags=[--hold]")...)
	if shown := output("squeue", "--noheader"); shown != "" {
		t.Fatalf("the partition is not hidden:\n%s", shown)
	}

	// The environment's filters would hide the jobs as well.
	t.Setenv("SQUEUE_PARTITION", "test")
	t.Setenv("SCANCEL_STATE", "RUNNING")
	if status := output("./perch", "status", "results"); strings.Count(status, "PENDING") != 3 {
		t.Errorf("status said:\n%s", status)
	}
	lock := filepath.Join(home, "results/.perch/slurm.lock")
	testkit.Must(t, os.Remove(lock))
	waiting := command("./perch", job...)
	testkit.Must(t, waiting.Start())
	until(func() bool { return holds(home, "results/.perch/slurm.lock") })
	testkit.Must(t, waiting.Process.Signal(syscall.SIGINT))
	if err := waiting.Wait(); waiting.ProcessState.ExitCode() != exitInterrupted {
		t.Fatalf("after Ctrl-C: %v", err)
	}
	wantText(t, output("./perch", "status", "results"), "no job is queued")

	output("./perch", job...)
	if testkit.ReadFile(t, home, "results/users.csv") != testkit.ReadFile(t, home, "local/users.csv") {
		t.Error("the scores are not the local run's")
	}
}
