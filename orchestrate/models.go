package orchestrate

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan/models"
)

// ListModels prints the built-in models.
func ListModels(out io.Writer) error {
	var s summary
	for _, builtin := range models.Builtins {
		s.line(builtin.Name, "%s", builtin.Purpose)
	}
	_, err := io.WriteString(out, s.String())
	return err
}

// ExportModel writes a built-in model to dir, to be edited.
func ExportModel(name, dir string, options Options) error {
	if _, ok := models.Lookup(name); !ok {
		return fault.Inputf("%q is not a built-in model; \"perch models\" lists them", name)
	}
	source, err := models.Open(name)
	if err != nil {
		return err
	}
	path, err := source.Export(dir, options.Force)
	if err == nil {
		_, err = fmt.Fprintf(options.Out, "Wrote %s and its includes. Edit it, then name it in stage1.model.\n", path)
	}
	return err
}

// CheckModel compares the job's model with stage two. It takes the job's accounts
// if the job has follows, and otherwise makes some up.
func CheckModel(ctx context.Context, cfg *config.Config, options Options) error {
	plan, err := checkPlan(ctx, cfg, options)
	if err != nil {
		return err
	}
	if err := plan.ready(ctx, options.Report); err != nil {
		return err
	}
	_, err = fmt.Fprintf(options.Out, "%s agrees with stage two's family %s.\n", cfg.Stage1.Model, plan.variant.Family)
	return err
}

func checkPlan(ctx context.Context, cfg *config.Config, options Options) (*fitPlan, error) {
	if len(cfg.Input.Follows) > 0 {
		j, err := prepare(ctx, cfg, options)
		if err != nil {
			return nil, err
		}
		return j.plan, nil
	}
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return nil, err
	}
	_, program, err := loadProgram(ctx, cfg, source, options.Report)
	if err != nil {
		return nil, err
	}
	plan := &fitPlan{Config: cfg, Source: source, Sample: &model.Follows{Accounts: make([]string, 8)}}
	if plan.Extras, err = readExtras(ctx, cfg, source, &accounts.Directory{}, nil); err != nil {
		return nil, err
	}
	for name, input := range program.Inputs {
		if input.Dimensions == 1 {
			plan.Extras.Columns[strings.ToLower(name)] = models.Column{Numbers: []float64{1, 2, 1, 1, 2, 2, 1, 2}}
		}
	}
	return plan, nil
}
