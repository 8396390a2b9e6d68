package runfolder

import "github.com/perch/perch/internal/fault"

// The sections of a job that steer each step.
var (
	StageOneSections = []string{"input", "anchors", "seed", "sample", "stage1"}
	ScaleSections    = []string{"seed", "scale"}
	StageTwoSections = []string{"input", "seed", "stage2", "output"}
)

// Job is what a command asks of a folder.
type Job struct {
	Versions map[string]string
	Config   Settings
	Reading
	// A job either fits, or scores against the saved fit that has FitHash.
	StageOne *StageOne
	Scale    *Scale
	FitHash  string
	// StageTwo is nil if the job scores no users.
	StageTwo *StageTwo
	// Force lets it replace another job's results.
	Force bool
}

// SameStageOne reports whether the folder's stage one, finished or not, is the job's.
func (r *Record) SameStageOne(job Job) bool {
	return job.StageOne != nil && r.StageOne != nil && r.StageOne.Key == job.StageOne.Key
}

// SameFit reports whether the folder's fit, finished or not, is the job's.
func (r *Record) SameFit(job Job) bool {
	if job.StageOne == nil {
		return r.FitHash == job.FitHash
	}
	return r.SameStageOne(job) && r.Scale != nil && r.Scale.Key == job.Scale.Key
}

// SameJob reports whether all that the job asks for has been begun in the folder.
func (r *Record) SameJob(job Job) bool {
	return r.SameFit(job) && (job.StageTwo == nil || r.StageTwo != nil && r.StageTwo.Key == job.StageTwo.Key)
}

// Conflict returns an error if the job would destroy another's results in dir.
func (r *Record) Conflict(dir string, job Job) error {
	const remedy = "choose another output.dir (--out), or replace them with --force"
	var differs string
	switch {
	case job.Force:
		return nil
	case r.SameFit(job):
		if r.Status != Scored || job.StageTwo == nil || r.StageTwo.DataKey == job.StageTwo.DataKey {
			return nil
		}
		differs = "it scored other follows"
	case r.StageOne != nil && r.Scale == nil:
		return fault.Inputf("%s holds the results of perch %s, whose jobs this one cannot take up; "+
			"\"perch score --fit\" uses their fit. Or %s", dir, r.Versions["perch"], remedy)
	case !r.HoldsResults(), r.SameStageOne(job) && r.FitHash == "":
		return nil
	case job.StageOne == nil:
		differs = "it has another fit"
	default:
		differs = "its data, sample, anchors, model, seed, scale or stage-one settings differ"
	}
	return fault.Inputf("%s holds the finished results of a different job (%s); %s", dir, differs, remedy)
}

// outputs returns the names that the job will write.
func (job Job) outputs() []string {
	names := []string{AccountsFile, FitDir, DetailsFile, ReportFile}
	if job.StageOne != nil {
		names = append(names, ParametersFile, StanDir, ChecksFile, SeenFile)
	}
	if job.StageTwo != nil {
		names = append(names, UsersFile(job.StageTwo.Format), FollowsFile)
		if job.StageTwo.UserDraws > 0 {
			names = append(names, DrawsFile(job.StageTwo.Format))
		}
	}
	return names
}
