package report

import (
	"bytes"
	"context"
	"maps"
	"path"
	"slices"

	"github.com/perch/perch/analyze/figure"
	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/interrupt"
	"github.com/perch/perch/io/runfolder"
)

// FigureFile says how to save a figure.
type FigureFile struct {
	PDF   bool
	Width figure.Width
}

var figureFiles = []FigureFile{{false, figure.Page}, {true, figure.Page}, {false, figure.Column}, {true, figure.Column}}

func (k FigureFile) name(f figure.Figure) string {
	name := path.Join(runfolder.FiguresDir, path.Base(f.Name))
	if k.Width == figure.Column {
		name += ".column"
	}
	if k.PDF {
		return name + ".pdf"
	}
	return name + ".svg"
}

func (k FigureFile) draw(f figure.Figure) ([]byte, error) {
	if k.PDF {
		return f.PDF(k.Width)
	}
	return f.SVG(k.Width)
}

// Save writes report.html, and each figure in the wanted ways. It also draws again
// in the ways that were wanted before, so that no saved figure is out of date.
func (r *Report) Save(ctx context.Context, folder *runfolder.Folder, wanted ...FigureFile) error {
	figures := r.Figures()
	kinds := slices.DeleteFunc(slices.Clone(figureFiles), func(k FigureFile) bool {
		return !slices.Contains(wanted, k) && !slices.Contains(folder.Record.Outputs, k.name(figures[0]))
	})
	files, err := interrupt.Await(ctx, func() (map[string][]byte, error) { return r.render(kinds) })
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	gone := slices.DeleteFunc(slices.Clone(folder.Record.Outputs), func(name string) bool {
		return path.Dir(name) != runfolder.FiguresDir || slices.Contains(names, name)
	})
	if err := folder.Remove(gone...); err != nil {
		return err
	}
	if err := folder.Claim(names...); err != nil {
		return err
	}
	for _, name := range names {
		if err := atomicfile.WriteBytes(folder.Path(name), files[name]); err != nil {
			return err
		}
	}
	return nil
}

// render returns the page and the figures, by the names of their files.
func (r *Report) render(kinds []FigureFile) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, kind := range kinds {
		for _, f := range r.Figures() {
			content, err := kind.draw(f)
			if err != nil {
				return nil, err
			}
			files[kind.name(f)] = content
		}
	}
	var page bytes.Buffer
	err := r.WriteHTML(&page)
	files[runfolder.ReportFile] = page.Bytes()
	return files, err
}
