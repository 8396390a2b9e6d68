package finding

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/perch/perch/internal/plain"
	"github.com/perch/perch/io/table"
)

// ShownRows is as much of a table as is printed.
const ShownRows = 60

// Print writes findings that are saved in dir, for a person.
func Print(out io.Writer, dir string, findings []*Finding) error {
	var blocks []string // each ends in a line break
	for _, f := range findings {
		blocks = append(blocks, f.Title+"\n")
		for _, t := range f.Tables {
			if len(t.Rows) > 0 {
				blocks = append(blocks, t.format())
			}
		}
		for _, note := range f.Notes {
			blocks = append(blocks, wrap(note)+"\n")
		}
		blocks = append(blocks, "Saved as "+filepath.Join(dir, Dir, f.Name)+"-*.csv, and in the report.\n")
	}
	_, err := io.WriteString(out, plain.Text(strings.Join(blocks, "\n")))
	return err
}

// format lays the table out in columns: text to the left, numbers to the right.
func (t *Table) format() string {
	var header []string
	for _, column := range t.Columns {
		header = append(header, column.Name)
	}
	rows := slices.Insert(t.Shown(ShownRows), 0, header)
	widths := make([]int, len(header))
	for _, row := range rows {
		for c, cell := range row {
			widths[c] = max(widths[c], utf8.RuneCountInString(cell))
		}
	}
	text := t.Title + "\n"
	for _, row := range rows {
		for c, cell := range row {
			layout := "  %*s"
			if t.Columns[c].Kind == table.Text {
				layout = "  %-*s"
			}
			text += fmt.Sprintf(layout, widths[c], cell)
		}
		text = strings.TrimRight(text, " ") + "\n"
	}
	if more := len(t.Rows) - ShownRows; more > 0 {
		text += plain.Sprintf("  and %d more rows in the CSV\n", more)
	}
	return text
}

// wrap breaks a paragraph into lines that fit a terminal.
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
