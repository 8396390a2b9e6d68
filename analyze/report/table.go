package report

import (
	"regexp"
	"slices"
	"strings"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/table"
)

// rowsAtOnce is how many rows of a table the page lays out, until the reader asks for more
// or prints. A browser takes seconds to lay out 20,000.
const rowsAtOnce = 500

// pageTable is a table as the page has it. Its JSON is what the page's script reads.
type pageTable struct {
	Title   string       `json:"-"`
	File    string       `json:"file"`
	Columns []pageColumn `json:"columns"`
	Rows    [][]string   `json:"rows"`
	AtOnce  int          `json:"atOnce"`
	CSV     string       `json:"csv"`
}

type pageColumn struct {
	Name    string `json:"name"`
	Heading string `json:"-"`
	Number  bool   `json:"number"`
}

// First returns the rows that are in the markup, for a browser that runs no script.
func (t pageTable) First() [][]string { return t.Rows[:min(len(t.Rows), t.AtOnce)] }

// newPageTable prepares a table of the named section.
func newPageTable(section string, t *finding.Table) (pageTable, error) {
	out := pageTable{
		Title: t.Title, File: section + "-" + t.Name + ".csv", Rows: t.Shown(len(t.Rows)), AtOnce: rowsAtOnce,
	}
	for _, column := range t.Columns {
		out.Columns = append(out.Columns, pageColumn{column.Name, heading(column.Name), column.Kind != table.Text})
	}
	var err error
	out.CSV, err = spreadsheetCSV(t)
	return out, err
}

var headings = map[string]string{
	"phi": "φ", "phi2": "φ₂", "theta": "θ", "alpha": "α", "rhat": "R-hat", "ess": "ESS", "auc": "AUC",
	"n": "n", "r": "r", "sd": "SD", "se": "SE",
}

// heading turns the name of a CSV's column into words.
func heading(name string) string {
	switch {
	case headings[name] != "":
		return headings[name]
	case name == "lo" || strings.HasSuffix(name, "_lo"):
		return "2.5%"
	case name == "hi" || strings.HasSuffix(name, "_hi"):
		return "97.5%"
	case name == "" || name[0] < 'a' || name[0] > 'z':
		return name
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}

// alteredID matches the ids that a spreadsheet would change, though they can call nothing: it
// takes a handle for a function, and drops a number's sign, leading zeros and sixteenth digit.
// table.Writer guards formulas, but leaves these alone for the sake of scripts.
var alteredID = regexp.MustCompile(`^(@[\pL\pN_.@-]+|[-+0]\d+|\d{16,})$`)

// spreadsheetCSV returns the table as a CSV whose names stay text in a spreadsheet.
func spreadsheetCSV(t *finding.Table) (string, error) {
	const byteOrderMark = "\ufeff" // without it, Excel does not take the file for UTF-8
	guarded := finding.Table{Columns: t.Columns}
	for _, row := range t.Rows {
		row = slices.Clone(row)
		for c, cell := range row {
			if text, isText := cell.(string); isText && alteredID.MatchString(text) {
				row[c] = "'" + text
			}
		}
		guarded.Rows = append(guarded.Rows, row)
	}
	var text strings.Builder
	w := table.NewWriter(&text, table.CSVFormat, t.Columns)
	if err := guarded.Export().Fill(w); err != nil {
		return "", err
	}
	err := w.Close()
	return byteOrderMark + text.String(), err
}
