package finding

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/io/table"
)

// Dir is where a run folder keeps its findings.
const Dir = "analyses"

// Save writes a finding's CSVs, then what the report needs of it. It replaces the
// finding of that name, but none of the inputs.
func (f *Finding) Save(ctx context.Context, folder *runfolder.Folder, inputs []string) error {
	exports := slices.Clone(f.Exports)
	for _, t := range f.Tables {
		exports = append(exports, Export{t.Name, t.Columns, t.fill})
	}
	f.Files = nil
	for _, export := range exports {
		f.Files = append(f.Files, path.Join(Dir, f.Name+"-"+export.Name+".csv"))
	}
	earlier := f.outputs(folder.Record)
	for _, name := range earlier {
		output, _ := os.Stat(folder.Path(name))
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, output) {
				return fault.Inputf("%s is a result that this command replaces; copy it elsewhere, and give the copy", input)
			}
		}
	}
	own := append([]string{path.Join(Dir, f.Name+".json")}, f.Files...)
	if err := folder.Reserve(own...); err != nil {
		return err
	}
	if err := cmp.Or(folder.Remove(earlier...), folder.Claim(own...)); err != nil {
		return err
	}
	for i, export := range exports {
		err := table.WriteFile(folder.Path(f.Files[i]), export.Columns, func(w table.Writer) error {
			return cmp.Or(export.Fill(w), context.Cause(ctx))
		})
		if err != nil {
			return err
		}
	}
	content, err := json.Marshal(f)
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(folder.Path(own[0]), content)
}

// outputs returns the folder's files that belong to the finding of f's name.
func (f *Finding) outputs(r *runfolder.Record) []string {
	return slices.DeleteFunc(slices.Clone(r.Outputs), func(name string) bool {
		stem, _, _ := strings.Cut(name, ".")
		return stem != path.Join(Dir, f.Name) && stem != path.Join(runfolder.FiguresDir, f.Name) &&
			!strings.HasPrefix(name, path.Join(Dir, f.Name)+"-") && !strings.HasPrefix(name, path.Join(runfolder.FiguresDir, f.Name)+"-")
	})
}

func (t *Table) fill(w table.Writer) error {
	for _, row := range t.Rows {
		for _, cell := range row {
			switch v := cell.(type) {
			case string:
				w.String(v)
			case float64:
				w.Number(v)
			default:
				w.Number(math.NaN())
			}
		}
	}
	return nil
}

// Load returns a folder's findings in order of name. The stale ones were computed
// from scores that the folder no longer holds.
func Load(dir string, r *runfolder.Record) (current, stale []*Finding, err error) {
	for _, name := range slices.Sorted(slices.Values(r.Outputs)) {
		if path.Dir(name) != Dir || path.Ext(name) != ".json" {
			continue
		}
		f := &Finding{}
		switch err := runfolder.ReadJSON(dir, name, f); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, nil, err
		case f.FitHash == r.FitHash && (f.ScoresKey == "" || f.ScoresKey == r.ScoresKey()):
			current = append(current, f)
		default:
			stale = append(stale, f)
		}
	}
	return current, stale, nil
}

// RemoveStale deletes the findings from scores that the folder no longer holds.
func RemoveStale(folder *runfolder.Folder) error {
	_, stale, err := Load(folder.Dir, folder.Record)
	for _, f := range stale {
		err = cmp.Or(err, folder.Remove(f.outputs(folder.Record)...))
	}
	return err
}
