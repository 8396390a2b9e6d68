package runfolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/table"
)

// Reserve lists names as perch's, unless a file of someone else's has one. Save
// the record before writing to them.
func (f *Folder) Reserve(names ...string) error {
	for _, name := range names {
		if slices.Contains(f.Record.Outputs, name) {
			continue
		}
		if info, err := os.Lstat(f.Path(name)); err == nil && (!info.IsDir() || f.holdsOwnNames(name)) {
			return notOurs(f.Path(name))
		}
		f.Record.Outputs = append(f.Record.Outputs, name)
	}
	return nil
}

// Claim makes the names ready to be written: reserved, recorded, and in a folder.
func (f *Folder) Claim(names ...string) error {
	if err := f.Reserve(names...); err != nil {
		return err
	}
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(f.Path(name)), 0o777); err != nil {
			return fault.Inputf("cannot create the folder of %s (%w); move what is in its way",
				f.Path(name), errors.Unwrap(err))
		}
	}
	return f.Save()
}

func (f *Folder) holdsOwnNames(dir string) bool {
	entries, _ := os.ReadDir(f.Path(dir))
	return ownFiles[dir] == nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return ownFiles[dir].MatchString(e.Name())
	})
}

func notOurs(path string) error {
	return fault.Inputf("%s exists, and perch did not write it; move it, or choose another output.dir", path)
}

// Remove deletes those of the names that are perch's.
func (f *Folder) Remove(names ...string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.Contains(f.Record.Outputs, name)
	})
	if err := f.removeOutputs(names, false); err != nil {
		return err
	}
	f.Record.Outputs = slices.DeleteFunc(f.Record.Outputs, func(name string) bool {
		return slices.Contains(names, name)
	})
	return nil
}

func (f *Folder) removeOutputs(names []string, onlyPending bool) error {
	for _, name := range names {
		if !filepath.IsLocal(name) {
			continue // run.json is only a file, and may have been edited
		}
		dir, files := f.Path(name), ownFiles[name]
		if files == nil {
			dir, files = filepath.Dir(dir), regexp.MustCompile("^"+regexp.QuoteMeta(filepath.Base(name))+"$")
		}
		if err := atomicfile.RemoveMatching(dir, files, onlyPending); err != nil {
			return err
		}
		if dir != filepath.Clean(f.Dir) && !onlyPending {
			_ = syscall.Rmdir(dir) // it stays if it holds anything else
		}
	}
	return nil
}

// CheckInputs refuses a folder whose results would replace an input, or be read
// as one.
func CheckInputs(dir string, inputs []string) error {
	outputs := []string{
		"", RecordFile, ReportFile, DetailsFile, ChecksFile, AccountsFile, ParametersFile, FollowsFile, SeenFile,
		UsersFile(table.CSVFormat), UsersFile(table.ParquetFormat),
		DrawsFile(table.CSVFormat), DrawsFile(table.ParquetFormat),
	}
	for sub, own := range ownFiles {
		entries, _ := os.ReadDir(filepath.Join(dir, sub))
		for _, entry := range entries {
			if own.MatchString(entry.Name()) {
				outputs = append(outputs, filepath.Join(sub, entry.Name()))
			}
		}
	}
	var existing []fs.FileInfo
	for _, name := range outputs {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
			existing = append(existing, info)
		}
	}
	for _, input := range inputs {
		info, err := os.Stat(input)
		isInput := func(output fs.FileInfo) bool { return os.SameFile(info, output) }
		if err == nil && slices.ContainsFunc(existing, isInput) {
			return fault.Inputf("the results in %s would overwrite or mix with the input %s; "+
				"choose another output.dir (--out)", dir, input)
		}
	}
	return nil
}

// ownFiles matches, for each output that is a folder, what perch puts in it.
var ownFiles = map[string]*regexp.Regexp{
	FitDir: fitdir.Files,
	StanDir: regexp.MustCompile(`^(partial-)?(model|data|metric|mode|laplace|curvature|warmup|chain)` +
		`(-start|(-\d+)*)(-init|-hessian|-diagnostic|_metric)?\.(stan|json|csv|log|done)$|^stage1\.gob$`),
	SlurmDir:   regexp.MustCompile(`^(read|fit|score-\d+|merge)\.log$`),
	EarlierDir: regexp.MustCompile(`^[0-9a-f]{8}-((users|user-draws)\.(csv|parquet)|run\.json)$`),
}
