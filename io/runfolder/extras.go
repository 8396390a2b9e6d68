package runfolder

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/accounts"
)

// The report, and what it needs from the inputs.
const (
	ReportFile = "report.html"
	FiguresDir = "figures"
	// DetailsFile holds the Details, and ChecksFile how well the fit predicts its sample.
	DetailsFile = "account-details.json"
	ChecksFile  = "fit-checks.json"
)

// Details holds the account table's cells, by account and then by column.
type Details map[string]map[string]string

// DetailsOf returns the cells of a directory that are not missing.
func DetailsOf(d *accounts.Directory) Details {
	details := Details{}
	for _, entry := range d.Entries {
		cells := map[string]string{}
		for _, column := range d.Columns {
			if value := d.Value(entry.Name, column); value != "" {
				cells[column] = value
			}
		}
		details[entry.Name] = cells
	}
	return details
}

// WriteDetails saves the account table's cells, for analyses that have only the folder.
func (f *Folder) WriteDetails(details Details) error {
	return atomicfile.WriteJSON(f.Path(DetailsFile), details)
}

// Claim makes the names ready to be written: reserved, recorded, and in a folder.
func (f *Folder) Claim(names ...string) error {
	if err := f.Reserve(names...); err != nil {
		return err
	}
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(f.Path(name)), 0o777); err != nil {
			return fault.Inputf("cannot create the folder of %s (%w); move what is in its way", f.Path(name), firstCause(err))
		}
	}
	return f.Save()
}

// ReadJSON decodes one of a folder's files. If there is none, the error matches
// fs.ErrNotExist.
func ReadJSON(dir, name string, into any) error {
	path := filepath.Join(dir, name)
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fault.Inputf("%s is damaged (%w); delete it, and run the command that made it again", path, err)
	}
	return nil
}

// ScoresKey identifies the folder's table of users, and is "" until there is one.
func (r *Record) ScoresKey() string {
	if r.Status != Scored {
		return ""
	}
	return r.StageTwo.Key
}
