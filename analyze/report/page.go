package report

import (
	"embed"
	"html/template"
	"io"

	"github.com/perch/perch/analyze/figure"
)

//go:embed page
var pageFiles embed.FS

// WriteHTML writes the page.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("report.html").Funcs(template.FuncMap{
		"style":  include[template.CSS],
		"script": include[template.JS],
		"figure": newPageFigure,
		"table":  newPageTable,
	}).ParseFS(pageFiles, "page/*.html")
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

// include returns one of the page's own files, which needs no escaping.
func include[T template.CSS | template.JS](name string) (T, error) {
	text, err := pageFiles.ReadFile("page/" + name)
	return T(text), err
}

// pageFigure is a figure drawn for a wide screen and for a narrow one.
type pageFigure struct {
	figure.Figure
	Wide, Narrow template.HTML
	Spots        []figure.Spot
}

func newPageFigure(f figure.Figure) (pageFigure, error) {
	wide, err := f.SVG(figure.Page)
	if err != nil {
		return pageFigure{}, err
	}
	narrow, err := f.SVG(figure.Column)
	// Figure.SVG has escaped all its text.
	return pageFigure{f, template.HTML(wide), template.HTML(narrow), f.Spots(figure.Page, figure.Column)}, err
}
