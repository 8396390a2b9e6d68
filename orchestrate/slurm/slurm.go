// Package slurm submits a chain of batch jobs through Slurm's own commands.
// Slurm keeps the queue: jobs are found again by their name.
package slurm

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/shell"
)

// Resources are what every job asks of the cluster. Empty ones are left to it.
type Resources struct {
	Partition string `json:"partition"`
	Account   string `json:"account"`
	Time      string `json:"time"`
	Memory    string `json:"memory"`
	CPUs      int    `json:"cpus"`
	// Flags are more arguments for sbatch.
	Flags []string `json:"flags"`
}

// Job is one batch job, or one array of them.
type Job struct {
	// Step names the job's log.
	Step    string
	Command []string
	// Tasks makes the job an array. Each task's number ends its command.
	Tasks []int
}

// Queue is the jobs of one run folder.
type Queue struct {
	// Name is the same for all the jobs, and different for every folder.
	Name string
	// LogDir is an absolute path.
	LogDir string
	// Cluster has the jobs, at a site with several. It is "" for the login node's own.
	Cluster string
	Resources
}

// Log returns the path of a step's log. task is "" unless the step is an array.
func (q Queue) Log(step, task string) string { return filepath.Join(q.LogDir, logName(step, task)) }

func logName(step, task string) string { return strings.TrimSuffix(step+"-"+task, "-") + ".log" }

// Check reports whether jobs can be submitted from here.
func (q Queue) Check() error {
	if strings.ContainsAny(q.LogDir, "\\\n") {
		return fault.Inputf("output.dir: Slurm cannot write logs under %q, because of the backslash or line break; "+
			"choose another folder", q.LogDir)
	}
	for _, command := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(command); err != nil {
			return fault.Inputf("executor.kind is slurm, but %s is not on PATH; "+
				"run this on the cluster's login node, or set executor.kind: local", command)
		}
	}
	return nil
}

// arguments gives sbatch every value as an argument of its own, so that none is
// parsed as a line of the script. after is the id of the job to wait for, or "".
func (q Queue) arguments(job Job, after string) []string {
	args := []string{"--ntasks=1", "--cpus-per-task=" + strconv.Itoa(q.CPUs)}
	addIfSet := func(flag, value string) {
		if value != "" {
			args = append(args, flag+"="+value)
		}
	}
	addIfSet("--partition", q.Partition)
	addIfSet("--account", q.Account)
	addIfSet("--time", q.Time)
	addIfSet("--mem", q.Memory)
	// What perch relies on comes after the user's flags, and so wins.
	args = append(args, q.Flags...)
	addIfSet("--clusters", q.Cluster)
	task := ""
	if job.Tasks != nil {
		task = "%a" // Slurm puts each task's number here
		numbers := strings.Trim(fmt.Sprint(job.Tasks), "[]")
		args = append(args, "--array="+strings.ReplaceAll(numbers, " ", ","))
	}
	if after != "" {
		args = append(args, "--dependency=afterok:"+after, "--kill-on-invalid-dep=yes")
	}
	log := filepath.Join(strings.ReplaceAll(q.LogDir, "%", "%%"), logName(job.Step, task))
	return append(args, "--parsable", "--job-name="+q.Name, "--output="+log)
}

func (job Job) script() string {
	command := shell.Quote(job.Command...)
	if job.Tasks != nil {
		command += ` "$SLURM_ARRAY_TASK_ID"`
	}
	return "#!/bin/sh\nexec " + command + "\n"
}

// Describe returns the commands and scripts that Submit would send.
func (q Queue) Describe(jobs []Job) (text string) {
	after := ""
	for _, job := range jobs {
		text += fmt.Sprintf("# %s\nsbatch %s <<'SCRIPT'\n%sSCRIPT\n\n",
			job.Step, shell.Quote(q.arguments(job, after)...), job.script())
		after = "ID_OF_" + strings.ToUpper(job.Step)
	}
	return text
}
