package finding

import (
	"encoding/json"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// ShownRows is as much of a table as is printed, or put in the report.
const ShownRows = 60

// Print writes findings that are saved in dir, for a person.
func Print(out io.Writer, dir string, findings []*Finding) error {
	var text strings.Builder
	for _, f := range findings {
		text.WriteString(f.Title + "\n\n")
		for _, t := range f.Tables {
			t.print(&text)
		}
		for _, note := range f.Notes {
			text.WriteString(wrap(note) + "\n\n")
		}
		text.WriteString("Saved as " + filepath.Join(dir, Dir, f.Name) + "-*.csv, and in the report.\n\n")
	}
	_, err := io.WriteString(out, plain.Text(strings.TrimSuffix(text.String(), "\n")))
	return err
}

func (t *Table) print(text *strings.Builder) {
	if len(t.Rows) == 0 {
		return
	}
	header, widths := make([]string, len(t.Columns)), make([]int, len(t.Columns))
	for c, column := range t.Columns {
		header[c] = column.Name
	}
	rows := append([][]string{header}, t.Shown(ShownRows)...)
	for _, row := range rows {
		for c, cell := range row {
			widths[c] = max(widths[c], utf8.RuneCountInString(cell))
		}
	}
	text.WriteString(t.Title + "\n")
	for _, row := range rows {
		line := ""
		for c, cell := range row {
			if space := strings.Repeat(" ", widths[c]-utf8.RuneCountInString(cell)); t.Columns[c].Kind == table.Text {
				line += "  " + cell + space
			} else {
				line += "  " + space + cell
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if more := len(t.Rows) - ShownRows; more > 0 {
		text.WriteString(Sprintf("  and %d more rows in the CSV\n", more))
	}
	text.WriteString("\n")
}

func wrap(paragraph string) string {
	const width = 96
	var lines []string
	for word := range strings.FieldsSeq(paragraph) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// Scripted is a finding as --json prints it: each table is a list of objects.
type Scripted struct {
	Tables map[string][]map[string]any `json:"tables"`
	Notes  []string                    `json:"notes"`
	Files  []string                    `json:"files"`
}

// PrintJSON writes one object, with a key for each finding's name.
func PrintJSON(out io.Writer, findings []*Finding) error {
	all := map[string]Scripted{}
	for _, f := range findings {
		tables := map[string][]map[string]any{}
		for _, t := range f.Tables {
			tables[t.Name] = t.Objects()
		}
		all[f.Name] = Scripted{tables, f.Notes, f.Files}
	}
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(all)
}

// Objects returns each row's cells by column name.
func (t *Table) Objects() []map[string]any {
	objects := make([]map[string]any, len(t.Rows))
	for r, row := range t.Rows {
		objects[r] = map[string]any{}
		for c, cell := range row {
			objects[r][t.Columns[c].Name] = cell
		}
	}
	return objects
}
