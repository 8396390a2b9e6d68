package orchestrate

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/collect"
	"github.com/perch/perch/io/follows"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// Collect fetches the followers of the account table's accounts into dir. It
// fails if a list is left that trying again might finish.
func Collect(ctx context.Context, cfg *config.Config, service *collect.Service, dir string, how collect.Options, options Options) error {
	if cfg.Input.Accounts == "" || dir == "" {
		return fault.Inputf("give the account table as --accounts FILE, and a folder as --out DIR")
	}
	tally := model.Tally{}
	directory, _, err := readDirectory(ctx, cfg, nil, tally)
	if err != nil {
		return err
	}
	if n := tally[model.UnnamedAccountRows]; n > 0 {
		options.Report.Notef("%d %s", n, model.UnnamedAccountRows.Describe())
	}
	options.Report.Interval = time.Minute // a log may run for days
	results, err := collect.Run(ctx, service, directory, dir, how, options.Report)
	if err != nil {
		return err
	}

	var text string
	var complete, open, followCount, optedOut int
	for _, a := range results {
		if remark := a.Remark(); remark != "" {
			text += fmt.Sprintf("%s: %s (%s)\n", a.Name, a.Status, remark)
		}
		if a.Status == collect.Complete {
			complete, followCount, optedOut = complete+1, followCount+a.Collected, optedOut+a.OptedOut
		} else if a.Status.Open() {
			open++
		}
	}
	text += english.Sprintf("%d of %d lists are complete, with %d follows", complete, len(results), followCount)
	if optedOut > 0 {
		text += english.Sprintf(", leaving out %d by users who opted out", optedOut)
	}
	text += fmt.Sprintf(". See %s.\n", filepath.Join(dir, follows.CollectionTable))
	if _, err := io.WriteString(options.Out, plain.Text(text)); err != nil {
		return err
	}
	switch {
	case open > 0:
		return fmt.Errorf("%d of the lists could not be finished, and a job will leave them out; the same command tries them again", open)
	case complete == 0:
		return fault.Inputf("none of the accounts in %s could be collected; check that they are accounts on %s", cfg.Input.Accounts, service.Name)
	}
	return nil
}
