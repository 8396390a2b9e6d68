package orchestrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/fitdir"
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

// Step carries out an order, as a cluster's job: "fit", or "score" and a shard.
func Step(ctx context.Context, dir string, words []string, options Options) error {
	if _, err := runfolder.ReadRecord(dir); err != nil {
		return err
	}
	isFit := slices.Equal(words, []string{fitStep})
	folder, err := runfolder.Open(dir, !isFit)
	if err != nil {
		return err
	}
	defer folder.Close()
	if !isFit {
		return scoreOrder(ctx, folder, strings.Join(words, "-"), options)
	}
	var plan fitPlan
	if err := folder.ReadOrder(fitStep, &plan); err != nil {
		return err
	}
	plan.Config.Workers = cmp.Or(plan.Config.Workers, plan.Config.Executor.CPUs)
	if _, err = plan.fit(ctx, folder, options.Report); errors.Is(err, fault.ErrInput) {
		return errors.Join(err, folder.WriteOrder(refusalNote, err.Error()))
	} else if err != nil || !plan.FitOnly {
		return err
	}
	return concludeFit(ctx, folder, options)
}

// refusalNote carries an input error from the fit's node to the process that waits.
const refusalNote = "refusal"

func scoreOrder(ctx context.Context, folder *runfolder.Folder, name string, options Options) error {
	var order shardOrder
	if err := folder.ReadOrder(name, &order); err != nil {
		return err
	}
	if two := folder.Record.StageTwo; two == nil || two.Key != order.Key {
		return fault.Inputf("%s now holds another job; run this one again", folder.Dir)
	}
	saved, err := fitdir.Read(ctx, folder.Path(runfolder.FitDir))
	if err != nil {
		return err
	}
	if saved.Hash() != folder.Record.FitHash {
		return fault.Inputf("%s has changed since the job was submitted; run the job again", folder.Path(runfolder.FitDir))
	}
	saved.Fit = saved.Only(func(a model.Account) bool { return slices.Contains(order.Follows.Accounts, a.Name) })
	order.Config.Workers = cmp.Or(order.Config.Workers, order.Config.Executor.CPUs)
	parts := runfolder.PartsOf(folder.Dir, folder.Record)
	return partsJob{
		config: order.Config, fit: saved, parts: parts, from: order.From, to: order.To,
		follows: order.Follows, firstUser: parts.FirstUser(order.From),
	}.run(ctx, options.Report)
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
