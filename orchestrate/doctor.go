package orchestrate

import (
	"cmp"
	"context"
	"io"

	"github.com/perch/perch/orchestrate/config"
	"github.com/perch/perch/stan"
	"github.com/perch/perch/stan/models"
)

// Doctor finds or installs CmdStan, and shows that it can build the job's model.
func Doctor(ctx context.Context, cfg *config.Config, options Options) error {
	source, err := models.Open(cfg.Stage1.Model)
	if err != nil {
		return err
	}
	var compiled *stan.Model
	cmdStan, program, err := loadProgram(ctx, cfg, source, options.Report)
	if err == nil {
		compiled, err = cmdStan.Build(ctx, program, options.Report)
	}
	var s summary
	s.line("perch", "%s, with %d workers", Version, cfg.Cores())
	s.line("Cache", "%s", cfg.CmdStan.Cache)
	if cmdStan != nil {
		s.line("CmdStan", "%s in %s", cmdStan.Version, cmdStan.Dir)
		if cmdStan.Version != stan.PinnedVersion {
			s.line("", "perch is tested with %s", stan.PinnedVersion)
		}
	}
	if err == nil {
		s.line("Compiler", "%s", compiled.Compiler)
		s.line("Model", "%s is compiled, as %s", source.Name, compiled.Path)
		s.WriteString("Everything is ready.\n")
	}
	_, printing := io.WriteString(options.Out, s.String())
	return cmp.Or(err, printing)
}
