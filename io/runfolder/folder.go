// Package runfolder keeps the folder that a job writes its results to.
//
// Every file appears whole or not at all. run.json lists what is perch's, and
// nothing else is ever replaced or removed.
package runfolder

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/table"
)

// The names in a run folder.
const (
	RecordFile     = "run.json"
	AccountsFile   = "accounts.csv"
	ParametersFile = "parameters.csv"
	ReportFile     = "report.html"
	// DetailsFile holds the account table's cells, and ChecksFile how well the fit
	// predicts its sample. The report is rebuilt from them.
	DetailsFile = "account-details.json"
	ChecksFile  = "fit-checks.json"
	// FollowsFile holds the follows that the users were scored on.
	FollowsFile = "user-follows.bin"
	// SeenFile says whose follows made the fit.
	SeenFile = "fit-users.bin"

	FitDir     = "fit"
	StanDir    = "stan"
	FiguresDir = "figures"
	// EarlierDir keeps the users' tables that other stage-two settings replaced.
	EarlierDir = "earlier"
	// SlurmDir holds the logs of Slurm's jobs.
	SlurmDir = "slurm"
	// WorkDir holds the locks, and the saved parts of unfinished work.
	WorkDir                = ".perch"
	folderLock, recordLock = "lock", "record.lock"
)

// UsersFile returns the name of the users' table.
func UsersFile(format table.Format) string { return "users." + string(format) }

// Access says whom a folder is shared with.
type Access bool

// Shards share a folder with each other. Any other process needs it alone.
const (
	Alone      Access = false
	WithShards Access = true
)

// Folder is a run folder that this process has locked.
type Folder struct {
	Dir string
	// Record is what run.json holds, or will when Save is called.
	Record *Record
	// Clock, if not nil, times the steps for the record.
	Clock *progress.Reporter

	lock *flock.Flock
	// created says that Create made the folder.
	created bool
}

// Open locks a folder that perch has used.
func Open(dir string, access Access) (*Folder, error) {
	if _, err := ReadRecord(dir); err != nil {
		return nil, err
	}
	return Create(dir, access)
}

// Create makes the folder if need be, and locks it.
func Create(dir string, access Access) (*Folder, error) {
	_, absent := os.Stat(dir)
	if err := makeFolders(dir); err != nil {
		return nil, fault.Inputf("output.dir: cannot create %s (%w); choose another folder", dir, errors.Unwrap(err))
	}
	f := &Folder{Dir: dir, created: absent != nil, lock: flock.New(filepath.Join(dir, WorkDir, folderLock))}
	tryLock := f.lock.TryLock
	if access == WithShards {
		tryLock = f.lock.TryRLock
	}
	locked, err := tryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fault.Inputf("another perch is working in %s; wait for it, or choose another output.dir", dir)
	}
	err = f.reload()
	if err == nil && access == Alone {
		err = f.removeOutputs(append(slices.Clone(f.Record.Outputs), RecordFile), true)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func makeFolders(dir string) error {
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777); err != nil {
		return err
	}
	// Scores of private people are for their researcher alone, until shared.
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.MkdirAll(filepath.Join(dir, WorkDir), 0o777)
}

func (f *Folder) hasRecord() bool {
	_, err := os.Lstat(f.Path(RecordFile))
	return err == nil
}

func (f *Folder) reload() (err error) {
	f.Record, err = ReadRecord(f.Dir)
	if !errors.Is(err, ErrNoRecord) {
		return err
	}
	if f.hasRecord() {
		return notOurs(f.Path(RecordFile))
	}
	f.Record = &Record{Status: Unfinished}
	return nil
}

// Close releases the folder, and leaves no trace if no job was begun in it. A failure
// here leaves at worst an empty folder, and the lock ends with the process anyway.
func (f *Folder) Close() {
	if f.lock.Locked() && !f.hasRecord() {
		_ = os.Remove(f.Path(WorkDir, recordLock))
		_ = os.Remove(f.Path(WorkDir, folderLock))
		_ = syscall.Rmdir(f.Path(WorkDir))
		if f.created {
			_ = syscall.Rmdir(f.Dir)
		}
	}
	_ = f.lock.Close()
}

// Path returns the path of a name in the folder.
func (f *Folder) Path(name ...string) string { return filepath.Join(f.Dir, filepath.Join(name...)) }

// Save writes run.json. A step that ran again replaces its earlier time.
func (f *Folder) Save() error {
	r := f.Record
	if f.Clock != nil {
		timings := f.Clock.TakeTimings()
		for _, t := range timings {
			r.Seconds = slices.DeleteFunc(r.Seconds, func(old progress.Timing) bool { return old.Step == t.Step })
		}
		r.Seconds = append(r.Seconds, timings...)
	}
	r.Format, r.WarningTexts = Format, r.Warnings().Texts()
	return atomicfile.Private.WriteJSON(f.Path(RecordFile), r)
}

// RealPath makes a path absolute, and resolves the links in as much of it as exists.
func RealPath(path string) string {
	path, _ = filepath.Abs(path) // it fails only if the working folder is gone
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(RealPath(parent), filepath.Base(path))
	}
	return path
}
