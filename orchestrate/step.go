package orchestrate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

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
