package orchestrate

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/model"
	"github.com/perch/perch/orchestrate/config"
)

// Import turns a posterior that R saved into a fit in dir.
func Import(ctx context.Context, cfg *config.Config, file, dir string, options Options) error {
	directory, _, err := readDirectory(ctx, cfg, nil, model.Tally{})
	if err != nil {
		return err
	}
	saved, err := fitdir.Import(ctx, file, cfg.Input.Object, directory)
	if err != nil {
		return err
	}
	entries, _ := os.ReadDir(dir) // it need not exist
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return fitdir.Files.MatchString(e.Name()) }); i >= 0 {
		existing, err := fitdir.Read(ctx, dir)
		if located, _ := fitdir.Locate(dir); err != nil || located != dir {
			return fault.Inputf("%s holds %s, which is not part of a fit; choose another --out", dir, entries[i].Name())
		}
		if existing.Hash() != saved.Hash() && !options.Force {
			return fault.Inputf("%s holds another fit; choose another --out, or replace it with --force", dir)
		}
	}
	if err := fitdir.Write(dir, saved); err != nil {
		return err
	}
	_, err = fmt.Fprint(options.Out, english.Sprintf("Imported %d draws of %d accounts into %s. Score users with \"perch score --fit\".\n",
		len(saved.Draws), len(saved.Accounts), dir))
	return err
}
