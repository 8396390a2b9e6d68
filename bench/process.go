package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/perch/perch/io/runfolder"
)

// cost is what a whole process took.
type cost struct{ seconds, cpuSeconds, gigabytes float64 }

func (c cost) String() string { return fmt.Sprintf("%.1f s, %.2f GB", c.seconds, c.gigabytes) }

func (c cost) withCPU() string { return fmt.Sprintf("%v, CPU %.0f s", c, c.cpuSeconds) }

// time runs perch, away from any job file.
func (b *bench) time(ctx context.Context, args ...string) (cost, error) {
	perch, err := filepath.Abs(b.perch)
	if err != nil {
		return cost{}, err
	}
	forgetPeak()
	cmd, start := exec.CommandContext(ctx, perch, args...), time.Now()
	cmd.Dir = b.work
	if output, err := cmd.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("perch %v: %w\n%s", args, err, output)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	cpu := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return cost{time.Since(start).Seconds(), cpu.Seconds(), peak / 1e9}, nil
}

// forgetPeak shrinks this process and resets its peak memory, which Linux would count as its child's.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have neither the file nor the need
}

// simulate writes a network, and returns its folder.
func (b *bench) simulate(
	ctx context.Context, users, accounts int, meanFollows float64, flags ...string,
) (string, error) {
	dir := filepath.Join(b.work, fmt.Sprintf("%dx%d", users, accounts))
	_, err := b.time(ctx, append([]string{
		"simulate", "--out", dir, "--users", strconv.Itoa(users), "--accounts", strconv.Itoa(accounts),
		"--mean-follows", fmt.Sprint(meanFollows), "--interest-sd", "1.4", "--seed", "7",
	}, flags...)...)
	return dir, err
}

// job times a command on a folder's files, into a new folder, and returns its record.
func (b *bench) job(
	ctx context.Context, command, dir, follows string, settings ...string,
) (cost, *runfolder.Record, error) {
	out := filepath.Join(b.work, "out")
	defer os.RemoveAll(out)
	args := []string{command, "--out", out, "--follows", dir + "/" + follows}
	if _, err := os.Stat(dir + "/accounts.csv"); err == nil {
		args = append(args, "--accounts", dir+"/accounts.csv")
	}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	took, err := b.time(ctx, args...)
	if err != nil {
		return took, nil, err
	}
	record, err := runfolder.ReadRecord(out)
	return took, record, err
}

// real returns a folder of the real data, or prints that its rows are skipped and returns "".
func (b *bench) real(name string) string {
	dir, _ := filepath.Abs(filepath.Join(b.data, name)) // Stat reports any fault
	if _, err := os.Stat(dir); err != nil {
		row(name, "skipped: no data", "", "")
		return ""
	}
	return dir
}
