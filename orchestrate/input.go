package orchestrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/follows"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// input is a job's data, with what was noticed in reading it.
type input struct {
	*follows.Network
	directory *accounts.Directory
	// followers has a count for every account of the follows and of the directory.
	followers map[string]int
	tally     model.Tally
	warnings  []string
}

func (in *input) warnf(format string, args ...any) {
	in.warnings = append(in.warnings, fmt.Sprintf(format, args...))
}

// readInput reads the account table and the follows. known are the accounts of a
// saved fit, whose names the data's then take.
func readInput(ctx context.Context, cfg *config.Config, family model.Family, known []model.Account, report *progress.Reporter) (*input, error) {
	if len(cfg.Input.Follows) == 0 {
		return nil, fault.Inputf("no follows to read; give --follows FILE, or a job file with input.follows (\"perch init\" writes one)")
	}
	files, err := follows.Expand(cfg.Input.Follows, cfg.Input.Accounts)
	if err != nil {
		return nil, fmt.Errorf("input.follows: %w", err)
	}
	paths := slices.Concat(cfg.Input.Follows, []string{cfg.Input.Accounts, cfg.File, cfg.Stage1.Model, cfg.Stage1.DataFile})
	for _, file := range files.List {
		paths = append(paths, file.Path)
	}
	if err := runfolder.CheckInputs(cfg.Output.Dir, paths); err != nil {
		return nil, err
	}

	in := &input{tally: model.Tally{}}
	var tableDigest []source.Digest
	if in.directory, tableDigest, err = readDirectory(ctx, cfg, known, in.tally); err != nil {
		return nil, err
	}
	err = report.Run("Reading follows", files.Bytes, func(step *progress.Step) (err error) {
		in.Network, err = follows.Read(ctx, files, follows.Options{
			Options:    source.Options{Encoding: cfg.Input.Encoding, OnRead: step.Add},
			UserColumn: cfg.Input.UserColumn, AccountColumn: cfg.Input.AccountColumn, Object: cfg.Input.Object,
			Directory: in.directory, Tally: in.tally,
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	if family != model.Counts {
		in.Counts = nil
	}
	in.followers = map[string]int{}
	for _, entry := range in.directory.Entries {
		in.followers[entry.Name] = 0
	}
	for j, n := range in.Followers() {
		in.followers[in.Accounts[j]] = n
	}
	in.Digests = append(in.Digests, tableDigest...)
	return in, nil
}

// readDirectory returns the known accounts with the job's account table, if any.
func readDirectory(ctx context.Context, cfg *config.Config, known []model.Account, tally model.Tally) (*accounts.Directory, []source.Digest, error) {
	directory := accounts.NewDirectory(known)
	if cfg.Input.Accounts == "" {
		return directory, nil, nil
	}
	digest, err := directory.ReadTable(ctx, cfg.Input.Accounts, source.Options{Encoding: cfg.Input.Encoding}, tally)
	if err != nil {
		return nil, nil, fmt.Errorf("input.accounts: %w", err)
	}
	return directory, []source.Digest{digest}, nil
}

// observed reports whether an account's followers were looked for. If not, its
// having none says nothing about the users.
func (in *input) observed(account string) bool {
	return in.followers[account] > 0 || !in.ByAccount && !slices.Contains(in.Unobserved, account)
}
