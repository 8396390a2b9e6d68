package orchestrate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/orchestrate/slurm"
)

// The steps of a job on a cluster. The process that submits them leaves an order
// for each in the run folder, which holds all that the step reads of the data.
const (
	fitStep   = "fit"
	scoreStep = "score"
	mergeStep = "merge"
)

// shardOrder is the order for one task of the array that scores users.
type shardOrder struct {
	Config   *config.Config
	Key      string
	From, To int // parts
	Follows  *model.Follows
}

func shardName(shard int) string { return scoreStep + "-" + strconv.Itoa(shard) }

// missingJobs returns the jobs that would finish a folder with the given record.
func (j clusterJob) missingJobs(r *runfolder.Record) ([]slurm.Job, error) {
	perch, err := os.Executable()
	cfg := j.claim.config
	dir := realPath(cfg.Output.Dir)
	var jobs []slurm.Job
	if r.Status == runfolder.Scored {
		return nil, err
	}
	// A saved fit that is not known to be usable is looked at again, which is quick.
	if j.plan != nil && (j.follows != nil && !r.FitAccepted || j.follows == nil && r.Status != runfolder.Fitted) {
		jobs = append(jobs, slurm.Job{Step: fitStep, Command: []string{perch, "step", dir, fitStep}})
	}
	if j.follows == nil {
		return jobs, err
	}
	score, parts := slurm.Job{Step: scoreStep, Command: []string{perch, "step", dir, scoreStep}}, runfolder.PartsOf(dir, r)
	for shard := 1; shard <= cfg.Executor.Shards; shard++ {
		if len(parts.Missing(parts.Shard(shard, cfg.Executor.Shards))) > 0 {
			score.Tasks = append(score.Tasks, shard)
		}
	}
	if score.Tasks != nil {
		jobs = append(jobs, score)
	}
	return append(jobs, slurm.Job{Step: mergeStep, Command: []string{perch, "merge", dir}}), err
}

// leaveOrders claims the folder and takes the watch, and returns the jobs to submit.
func (j clusterJob) leaveOrders(ctx context.Context, watch *flock.Flock) ([]slurm.Job, error) {
	folder, err := j.claim.open(ctx, false)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	if err := takeWatch(watch, folder.Dir); err != nil {
		return nil, err
	}
	if j.place != nil {
		if err := j.place(folder); err != nil {
			return nil, err
		}
	}
	jobs, err := j.missingJobs(folder.Record)
	if err != nil || len(jobs) == 0 {
		return nil, err
	}
	err = cmp.Or(folder.RemoveOrders(), folder.Reserve(runfolder.SlurmDir), folder.Save())
	if err := cmp.Or(err, os.MkdirAll(folder.Path(runfolder.SlurmDir), 0o777)); err != nil {
		return nil, err
	}
	// Even a lone merge leaves an order, which marks the folder as a cluster's.
	err = folder.WriteOrder(mergeStep, mergeStep)
	for _, job := range jobs {
		if job.Step == fitStep {
			err = cmp.Or(err, folder.WriteOrder(fitStep, j.plan))
		}
		for _, shard := range job.Tasks {
			err = cmp.Or(err, folder.WriteOrder(shardName(shard), j.shardOrder(folder, shard)))
		}
	}
	return jobs, err
}

func (j clusterJob) shardOrder(folder *runfolder.Folder, shard int) shardOrder {
	parts := runfolder.PartsOf(folder.Dir, folder.Record)
	order := shardOrder{Config: j.claim.config, Key: folder.Record.StageTwo.Key}
	order.From, order.To = parts.Shard(shard, order.Config.Executor.Shards)
	var users []int
	for user := parts.FirstUser(order.From); user < parts.FirstUser(order.To); user++ {
		users = append(users, user)
	}
	order.Follows = j.follows.SelectUsers(users)
	return order
}

// outcome explains why the folder is not finished, once its jobs have ended.
func (j clusterJob) outcome(q slurm.Queue) error {
	dir := j.claim.config.Output.Dir
	record, err := runfolder.ReadRecord(dir)
	if err != nil {
		return err
	}
	left, err := j.missingJobs(record)
	if err != nil || len(left) == 0 {
		return err
	}
	var refusal string
	if (&runfolder.Folder{Dir: dir}).ReadOrder(refusalNote, &refusal) == nil {
		return fault.Inputf("%s", refusal)
	}
	if record.Status == runfolder.NotConverged {
		return notConverged(nil, record.StageOne.Diagnostics.Shortfall, record.StageOne.Diagnostics.Advice, dir)
	}
	failed, log := "the "+left[0].Step+" job", q.Log(left[0].Step, "")
	if tasks := left[0].Tasks; tasks != nil {
		failed, log = fmt.Sprintf("the shards %v", tasks), q.Log(scoreStep, strconv.Itoa(tasks[0]))
	}
	return plain.WithLog(fmt.Errorf("%s did not finish; the same command resubmits only what is missing "+
		"(raise executor.time or executor.memory if they ran out)", failed), log)
}
