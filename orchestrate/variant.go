package orchestrate

import (
	"context"
	"encoding/json"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
	"github.com/perch/perch/stan/stageone"
)

var stanWords = regexp.MustCompile(`//.*|\w+`)

// readExtras returns the data file, and the columns of the account table that the
// program may use. Others are left out, so that editing them spoils no saved fit.
func readExtras(ctx context.Context, cfg *config.Config, program *models.Source, directory *accounts.Directory, fitted []string) (models.Extras, error) {
	extras := models.Extras{Columns: map[string]models.Column{}}
	var words []string
	for _, text := range program.Files {
		words = append(words, stanWords.FindAllString(strings.ToLower(text), -1)...)
	}
	for _, name := range directory.Columns {
		if models.IsSupplied(name) || !slices.Contains(words, name) && !slices.Contains(words, "n_"+name) {
			continue
		}
		var column models.Column
		for _, account := range fitted {
			cell := directory.Value(account, name)
			x, err := table.Number(cell)
			// A party's code, such as Voteview's 100 and 200, is a name.
			if err != nil || math.IsInf(x, 0) || name == accounts.PartyColumn {
				x = math.NaN()
			}
			column.Cells, column.Numbers = append(column.Cells, cell), append(column.Numbers, x)
		}
		extras.Columns[name] = column
	}
	if cfg.Stage1.DataFile == "" {
		return extras, nil
	}
	text, err := source.ReadText(ctx, cfg.Stage1.DataFile)
	if err == nil {
		err = json.Unmarshal(text, &extras.File)
	}
	if err != nil {
		return extras, fault.Inputf(`stage1.data_file: %s: %w; it should be one JSON object, as in {"prior_sd": 0.5}`, cfg.Stage1.DataFile, err)
	}
	return extras, nil
}

// loadProgram has CmdStan read a program. If that fails, it still returns CmdStan.
func loadProgram(ctx context.Context, cfg *config.Config, source *models.Source, report *progress.Reporter) (*stan.CmdStan, *stan.Program, error) {
	cmdStan, err := stan.Setup{Path: cfg.CmdStan.Path, Cache: cfg.CmdStan.Cache}.Ensure(ctx, report)
	if err != nil {
		return nil, nil, err
	}
	program, err := source.Load(ctx, cmdStan)
	return cmdStan, program, err
}

// load finds what fault it can with the model short of compiling it.
func (p *fitPlan) load(ctx context.Context, report *progress.Reporter) (*stan.CmdStan, error) {
	cmdStan, program, err := loadProgram(ctx, p.Config, p.Source, report)
	if err != nil {
		return nil, err
	}
	if p.variant, err = models.NewVariant(p.Source, program, p.Sample.Accounts, p.Extras); err != nil {
		return nil, err
	}
	if p.Config.Stage1.Algorithm == stageone.Laplace && !p.variant.Marginal() {
		return nil, fault.Inputf("stage1.algorithm: laplace needs a model with the users integrated out, and %s is a joint one; use hmc", p.Source.Name)
	}
	return cmdStan, nil
}

// ready compiles the model, once, and compares its density with stage two's.
func (p *fitPlan) ready(ctx context.Context, report *progress.Reporter) error {
	if p.variant != nil && p.variant.Path != "" {
		return nil
	}
	cmdStan, err := p.load(ctx, report)
	if err != nil {
		return err
	}
	if p.variant.Model, err = cmdStan.Build(ctx, p.variant.Program, report); err != nil {
		return err
	}
	if p.mismatch, err = p.variant.Check(ctx, len(p.Sample.Accounts)); err == nil && p.mismatch != "" && !p.FitOnly {
		return mismatched(p.Source.Name, p.mismatch)
	}
	return err
}

func mismatched(name, mismatch string) error {
	return fault.Inputf("no user can be scored with %s: %s.\nChange only the priors on accounts, "+
		"or run \"perch fit\" for the accounts' estimates alone", name, mismatch)
}
