package slurm

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/shell"
)

// submitted matches the line that sbatch --parsable prints: "id" or "id;cluster".
var submitted = regexp.MustCompile(`(?m)^(\d+)(?:;(\S+))?$`)

// Submit queues the jobs, each to start when the last has succeeded, and returns their
// ids. If Slurm refuses one, none is left queued. It sets q.Cluster to where the first job
// went and sends the others there, since an id means nothing on another cluster.
func (q *Queue) Submit(ctx context.Context, jobs []Job) (ids []string, err error) {
	after := ""
	for _, job := range jobs {
		after, err = q.submit(ctx, job, after)
		if err != nil {
			_ = q.Cancel(ctx) // sbatch's error is the one to report
			return nil, fault.Inputf("%w; check the executor's keys", err)
		}
		ids = append(ids, after)
	}
	return ids, nil
}

func (q *Queue) submit(ctx context.Context, job Job, after string) (id string, err error) {
	// sbatch is left to finish, so that Cancel finds whatever it queued.
	reply, err := run(context.WithoutCancel(ctx), job.script(), "sbatch", q.arguments(job, after)...)
	if err != nil {
		return "", err
	}
	match := submitted.FindStringSubmatch(reply)
	if match == nil {
		return "", fmt.Errorf("sbatch printed %q, and no job's id", reply)
	}
	q.Cluster = match[2]
	return match[1], nil
}

// Live returns a line for each job that is queued or running.
func (q Queue) Live(ctx context.Context) ([]string, error) {
	// Without --all, squeue leaves out the jobs in hidden partitions.
	reply, err := run(ctx, "", "squeue", append(q.selection(), "--all", "--noheader", "--format=%i %T %R")...)
	lines := strings.Split(reply, "\n")
	return slices.DeleteFunc(lines, func(line string) bool {
		return line == "" || strings.HasPrefix(line, "CLUSTER: ") // the heading that --clusters adds
	}), err
}

// Cancel ends the jobs, even if ctx is already cancelled.
func (q Queue) Cancel(ctx context.Context) error {
	_, err := run(context.WithoutCancel(ctx), "", "scancel", q.selection()...)
	return err
}

// CancelCommand returns what a person would type to end the jobs.
func (q Queue) CancelCommand() string { return "scancel " + shell.Quote(q.selection()...) }

// selection picks the jobs for squeue and scancel, and none of another user's.
func (q Queue) selection() []string {
	args := []string{"--name=" + q.Name, "--user=" + strconv.Itoa(os.Getuid())}
	if q.Cluster != "" {
		args = append(args, "--clusters="+q.Cluster)
	}
	return args
}

// ignoredVariables begin the settings of the environment that each command must not see.
// Those of squeue and scancel would hide some of the jobs. sbatch keeps the user's
// defaults, but for two that would break the chain.
var ignoredVariables = map[string][]string{
	"sbatch":  {"SBATCH_ARRAY_INX=", "SBATCH_WAIT="},
	"squeue":  {"SQUEUE_", "SLURM_CLUSTERS="},
	"scancel": {"SCANCEL_", "SLURM_CLUSTERS="},
}

// run returns what one of Slurm's commands prints, given its standard input.
func run(ctx context.Context, input, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = os.Environ()
	for _, prefix := range ignoredVariables[name] {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(setting string) bool { return strings.HasPrefix(setting, prefix) })
	}
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = &stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of Ctrl-C's reach
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", name, err, bytes.TrimSpace(stderr.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
