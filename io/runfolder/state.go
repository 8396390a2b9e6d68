package runfolder

import (
	"context"
	"encoding/hex"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/perch/perch/internal/atomicfile"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/model"
)

// Status says how far a folder's job has come. The methods in this file move it:
//
//	Begin → FinishStageOne → SaveFit → JudgeFit → FinishScores
//	unfinished                         fitted     scored
//	                                   not_converged
type Status string

// The statuses of a folder. The last two hold finished results.
const (
	Unfinished   Status = "unfinished"
	NotConverged Status = "not_converged"
	Fitted       Status = "fitted"
	Scored       Status = "scored"
)

// Admit refuses a job that would replace another's results, or somebody's files.
func (f *Folder) Admit(job Job) error {
	if err := f.Record.Conflict(f.Dir, job); err != nil {
		return err
	}
	return f.Reserve(job.outputs()...)
}

// SetAside holds the new paths of the tables that a job moved to EarlierDir, or "".
type SetAside struct{ Users, Draws string }

// Begin leaves in the folder only what the job can reuse, and records the job.
func (f *Folder) Begin(ctx context.Context, job Job) (aside SetAside, err error) {
	// Shards share the folder, and take turns with its record.
	turn := flock.New(f.Path(WorkDir, recordLock))
	if _, err := turn.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return aside, err
	}
	defer turn.Close()
	if err := f.reload(); err != nil {
		return aside, err
	}
	if err := f.Admit(job); err != nil {
		return aside, err
	}
	if !f.Record.SameFit(job) {
		if err := f.discardFit(job); err != nil {
			return aside, err
		}
	}
	r := f.Record
	if job.StageTwo == nil && r.Status == Scored {
		return aside, nil // the record describes the whole run, of which this job is the first half
	}
	switch {
	case job.StageTwo == nil:
	case f.holdsStageTwo(job):
		aside.Draws, err = f.askForDraws(job)
	default:
		aside, err = f.replaceStageTwo(job)
	}
	if err != nil {
		return aside, err
	}
	maps.Copy(r.Versions, job.Versions)
	r.Reading = job.Reading
	r.Config = maps.Clone(job.Config)
	if job.StageOne == nil && r.StageOne != nil {
		maps.Copy(r.Config, r.StageOne.Settings)
		if r.Scale != nil {
			maps.Copy(r.Config, r.Scale.Settings)
		}
		r.Config["input"] = job.Config["input"]
	}
	return aside, f.Claim(job.outputs()...)
}

// discardFit removes all of another fit, but for a stage one that the job shares.
func (f *Folder) discardFit(job Job) error {
	old := f.Record
	r := &Record{Status: Unfinished, Versions: maps.Clone(job.Versions), Outputs: old.Outputs}
	// Slurm's logs stay, since this process may be writing to one.
	stale := slices.DeleteFunc(slices.Clone(old.Outputs), func(name string) bool { return name == SlurmDir })
	if old.SameStageOne(job) {
		r.Versions, r.Seconds, r.StageOne = old.Versions, old.Seconds, old.StageOne
		r.Scale = &Scale{} // no job's
		stale = slices.DeleteFunc(stale, func(name string) bool { return name == StanDir })
	}
	// The record changes first, so a stop part-way leaves nothing that passes for finished.
	f.Record = r
	if err := f.Save(); err != nil {
		return err
	}
	if err := f.Remove(stale...); err != nil {
		return err
	}
	r.StageOne, r.Scale, r.FitHash = job.StageOne, job.Scale, job.FitHash
	return f.removeWork(anyWork)
}

// holdsStageTwo reports whether the folder has begun the job's stage two and, if it has
// finished, still has the table as perch wrote it.
func (f *Folder) holdsStageTwo(job Job) bool {
	if !f.Record.SameJob(job) || f.Record.Status != Scored {
		return f.Record.SameJob(job)
	}
	hash, err := f.hashUsers()
	return err == nil && hash == f.Record.StageTwo.TableHash
}

func (f *Folder) usersPath() string { return f.Path(UsersFile(f.Record.StageTwo.Format)) }

func (f *Folder) hashUsers() (string, error) { return hashFile(f.usersPath()) }

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := xxh3.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// replaceStageTwo clears the way for the job's. Finished tables are kept, unless forced.
func (f *Folder) replaceStageTwo(job Job) (aside SetAside, err error) {
	r := f.Record
	if two := r.StageTwo; two != nil {
		aside.Draws, err = f.retire(DrawsFile(two.Format), two.DrawsHash != "" && !job.Force)
		if err != nil {
			return aside, err
		}
		aside.Users, err = f.retire(UsersFile(two.Format), r.Status == Scored && !job.Force)
		if err != nil {
			return aside, err
		}
	}
	r.StageTwo = job.StageTwo
	return aside, f.discardScores()
}

// retire takes a table from its place. With keep it is set aside, and its new path returned.
func (f *Folder) retire(name string, keep bool) (path string, err error) {
	if _, absent := os.Stat(f.Path(name)); keep && absent == nil {
		path, err = f.setAside(name)
		if err != nil {
			return "", err
		}
	}
	return path, f.Remove(name)
}

// setAside moves a table to EarlierDir, with a copy of the record.
func (f *Folder) setAside(name string) (path string, err error) {
	if err := f.Claim(EarlierDir); err != nil {
		return "", err
	}
	if err := os.MkdirAll(f.Path(EarlierDir), 0o777); err != nil {
		return "", err
	}
	// The name depends on the content, which may have been edited, so no other is replaced.
	hash, err := hashFile(f.Path(name))
	if err != nil {
		return "", err
	}
	stem := f.Path(EarlierDir, hash[:8]+"-")
	if err := atomicfile.Private.WriteJSON(stem+RecordFile, f.Record); err != nil {
		return "", err
	}
	if err := os.Chmod(f.Path(name), fs.FileMode(atomicfile.Private)); err != nil {
		return "", err
	}
	return stem + name, os.Rename(f.Path(name), stem+name)
}

func (f *Folder) discardScores() error {
	if f.Record.Status == Scored {
		f.Record.Status = Fitted
	}
	if two := f.Record.StageTwo; two != nil {
		two.DrawsHash = ""
	}
	return f.removeWork(partFiles)
}

// FinishStageOne records how the chains went, and the versions of what ran them.
func (f *Folder) FinishStageOne(diagnostics *model.Convergence, versions map[string]string) error {
	f.Record.StageOne.Diagnostics = diagnostics
	maps.Copy(f.Record.Versions, versions)
	return f.Save()
}

// SaveFit writes the fit that was made in the folder, and records its warnings.
func (f *Folder) SaveFit(fit *model.Fit, warnings model.Warnings) error {
	f.Record.StageOne.Warnings = warnings
	fit.Warnings = warnings.Texts()
	if err := fitdir.Write(f.Path(FitDir), fit); err != nil {
		return err
	}
	// A lost fit that is made again on another kind of CPU has other draws.
	hash := fitdir.Hash(fit)
	if hash != f.Record.FitHash {
		if err := f.discardScores(); err != nil {
			return err
		}
	}
	f.Record.FitHash = hash
	return f.Save()
}

// ReadFit returns the folder's fit, if it is the one that the record describes.
func (f *Folder) ReadFit(ctx context.Context) (*model.Fit, error) {
	fit, err := fitdir.Read(ctx, f.Path(FitDir))
	if err == nil && fitdir.Hash(fit) != f.Record.FitHash {
		return nil, fault.Inputf("%s is not the fit that %s describes; run the job again", f.Path(FitDir), RecordFile)
	}
	return fit, err
}

// JudgeFit records whether the fit's draws may be used.
func (f *Folder) JudgeFit(accepted bool) error {
	r := f.Record
	switch {
	case r.Status == Scored:
	case accepted:
		r.Status = Fitted
	default:
		r.Status = NotConverged
	}
	return f.Save()
}

// FinishScores merges the saved parts into the table of users. It shows each user to see.
func (f *Folder) FinishScores(ctx context.Context, see func(follows int, score *model.Score)) error {
	statuses, err := f.mergeParts(ctx, see)
	if err != nil {
		return err
	}
	two := f.Record.StageTwo
	two.TableHash, err = f.hashUsers()
	if err != nil {
		return err
	}
	two.Statuses = statuses
	if n := statuses[model.NotConverged]; 100*n > f.Record.Data.Users {
		two.Warnings = slices.DeleteFunc(two.Warnings, func(w model.Warning) bool {
			return w.Kind == model.RoughScores
		})
		two.Warnings.Addf(model.RoughScores, "The sampler missed its limits for %d users. "+
			"Set stage2.method to quadrature.", n)
	}
	f.Record.Status = Scored
	return f.Save()
}
