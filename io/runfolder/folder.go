// Package runfolder keeps the folder that a job writes its results to.
//
// Every file appears whole or not at all. run.json lists what is perch's, and
// nothing else is ever replaced or removed.
package runfolder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/table"
)

// The names in a run folder.
const (
	RecordFile     = "run.json"
	AccountsFile   = "accounts.csv"
	ParametersFile = "parameters.csv"
	FitDir         = "fit"
	StanDir        = "stan"
	// EarlierDir keeps the users' tables that other stage-two settings replaced.
	EarlierDir = "earlier"
	// SlurmDir holds the logs of Slurm's jobs.
	SlurmDir = "slurm"
	// WorkDir holds the locks, and the saved parts of unfinished work.
	WorkDir = ".perch"
)

// UsersFile returns the name of the users' table.
func UsersFile(format table.Format) string { return "users." + string(format) }

// Folder is a run folder that this process has locked.
type Folder struct {
	Dir string
	// Record is what run.json holds, or will when Save is called.
	Record *Record
	lock   *flock.Flock
	// created says that Open made the folder.
	created bool
}

// Open creates the folder if need be, and locks it. Shards share the lock with
// each other; any other process needs it alone.
func Open(dir string, shared bool) (*Folder, error) {
	_, absent := os.Stat(dir)
	// Scores of private people are for their researcher alone, until shared.
	err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777), os.MkdirAll(dir, 0o700), os.MkdirAll(filepath.Join(dir, WorkDir), 0o777))
	if err != nil {
		return nil, fault.Inputf("output.dir: cannot create %s (%w); choose another folder", dir, firstCause(err))
	}
	f := &Folder{Dir: dir, created: absent != nil, lock: flock.New(filepath.Join(dir, WorkDir, "lock"))}
	try := f.lock.TryLock
	if shared {
		try = f.lock.TryRLock
	}
	if locked, err := try(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fault.Inputf("another perch is working in %s; wait for it, or choose another output.dir", dir)
	}
	if err := f.reload(); err != nil {
		f.Abandon()
		return nil, err
	}
	if !shared {
		return f, f.removeOutputs(append(slices.Clone(f.Record.Outputs), RecordFile), true)
	}
	return f, nil
}

func firstCause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

func (f *Folder) reload() (err error) {
	if f.Record, err = ReadRecord(f.Dir); errors.Is(err, ErrNoRecord) {
		f.Record, err = &Record{Status: Unfinished}, nil
		if _, statErr := os.Lstat(f.Path(RecordFile)); statErr == nil {
			err = notOurs(f.Path(RecordFile))
		}
	}
	return err
}

// Close releases the folder.
func (f *Folder) Close() { _ = f.lock.Close() } // it ends with the process anyway

// Abandon closes the folder, and removes it if it holds nothing but the locks.
func (f *Folder) Abandon() {
	if _, err := os.Lstat(f.Path(RecordFile)); err != nil && f.lock.Locked() {
		for _, name := range []string{"record.lock", "lock"} {
			_ = os.Remove(f.Path(WorkDir, name)) // at worst an empty folder is left
		}
		if _ = syscall.Rmdir(f.Path(WorkDir)); f.created {
			_ = syscall.Rmdir(f.Dir)
		}
	}
	f.Close()
}

// Path returns the path of a name in the folder.
func (f *Folder) Path(name ...string) string { return filepath.Join(f.Dir, filepath.Join(name...)) }

// Update lets change alter the record while no shard does, and saves it.
func (f *Folder) Update(ctx context.Context, change func(*Record) error) error {
	turn := flock.New(f.Path(WorkDir, "record.lock"))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	if err := f.reload(); err != nil {
		return err
	}
	if err := change(f.Record); err != nil {
		return err
	}
	return f.Save()
}

// Save writes run.json.
func (f *Folder) Save() error {
	f.Record.Format = Format
	return atomicfile.WriteJSON(f.Path(RecordFile), f.Record)
}
