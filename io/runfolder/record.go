package runfolder

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/internal/progress"
	"github.com/perch/perch/io/source"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// Format is the newest version of the run folder's layout, and the one written.
const Format = 2

// Record is run.json. Only a Folder's methods change it.
type Record struct {
	Format int    `json:"format"`
	Status Status `json:"status"`
	// Versions names perch, Go, CmdStan and the compiler.
	Versions map[string]string `json:"versions"`
	// Config and Reading are the last job's, but for the settings that made the fit.
	Config Settings `json:"config"`
	Reading
	// WarningTexts lists the steps' warnings once more, for scripts.
	WarningTexts []string `json:"warnings"`
	// FitHash identifies the draws in fit/.
	FitHash string `json:"fit_hash,omitempty"`
	// StageOne and Scale are nil if the fit was made elsewhere. Scale is nil too if
	// the fit was made in format 1.
	StageOne *StageOne         `json:"stage1,omitempty"`
	Scale    *Scale            `json:"scale,omitempty"`
	StageTwo *StageTwo         `json:"stage2,omitempty"`
	Seconds  []progress.Timing `json:"seconds"`
	// Outputs lists the files and folders here that are perch's to replace.
	Outputs []string `json:"outputs"`
}

// Settings are sections of a job, by their names in a job file.
type Settings map[string]json.RawMessage

// Only returns the named sections.
func (s Settings) Only(sections ...string) Settings {
	some := Settings{}
	for _, section := range sections {
		some[section] = s[section]
	}
	return some
}

// Decode sets the sections in a job's configuration, and leaves its others.
func (s Settings) Decode(config any) error {
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, config)
}

// Reading says what a job read.
type Reading struct {
	Inputs  []source.Digest `json:"inputs"`
	Data    Size            `json:"data"`
	Dropped model.Tally     `json:"dropped"`
}

// Size is the size of a follow matrix.
type Size struct {
	Users    int `json:"users"`
	Accounts int `json:"accounts"`
	Follows  int `json:"follows"`
}

// SizeOf returns the size of a matrix.
func SizeOf(f *model.Follows) Size { return Size{f.Len(), len(f.Accounts), len(f.Edges)} }

// Step is what every step records of itself.
type Step struct {
	// Key is a hash of all that the step's result depends on.
	Key      string   `json:"key"`
	Settings Settings `json:"settings"`
	Reading
	Warnings model.Warnings `json:"warnings,omitempty"`
}

// StageOne describes the chains.
type StageOne struct {
	Step
	Model  string `json:"model"`
	Sample Size   `json:"sample"`
	// MinFollows is the sample's threshold.
	MinFollows int `json:"min_follows,omitempty"`
	// CopiesSought says that copies among users and accounts were kept out of the sample.
	CopiesSought bool `json:"copies_sought,omitempty"`
	// Approximate marks a Laplace preview.
	Approximate bool `json:"approximate,omitempty"`
	// Left and Right are the anchors that oriented the scale. Without any, its
	// sign is arbitrary.
	Left  []string `json:"left"`
	Right []string `json:"right"`
	// Bottom and Top are those of any second axis.
	Bottom      []string           `json:"bottom,omitempty"`
	Top         []string           `json:"top,omitempty"`
	Diagnostics *model.Convergence `json:"diagnostics,omitempty"`
}

// Scale describes how the chains' draws became the fit.
type Scale struct {
	Step
	// Users is how many define the scale.
	Users int `json:"users"`
}

// StageTwo describes the scoring of the users.
type StageTwo struct {
	Step
	// DataKey is a hash of the follows alone.
	DataKey       string              `json:"data_key"`
	Method        string              `json:"method"`
	Draws         int                 `json:"draws"`
	InterestPrior model.InterestPrior `json:"interest_prior"`
	Format        table.Format        `json:"format"`
	UserLayout
	// PartSize is the number of users in each saved part.
	PartSize int `json:"part_size"`
	// Once all are scored, TableHash is the XXH3 of the table's file, and Statuses counts
	// the users of each status.
	TableHash string               `json:"table_hash,omitempty"`
	Statuses  map[model.Status]int `json:"statuses,omitempty"`
	// UserDraws is the number of draws of θ for each user. It is no part of the key, since it
	// changes no score. Once they are written, DrawsHash is the XXH3 of their file.
	UserDraws int    `json:"user_draws,omitempty"`
	DrawsHash string `json:"draws_hash,omitempty"`
}

// Warnings returns those of every step.
func (r *Record) Warnings() (all model.Warnings) {
	if r.StageOne != nil {
		all = append(all, r.StageOne.Warnings...)
	}
	if r.Scale != nil {
		all = append(all, r.Scale.Warnings...)
	}
	if r.StageTwo != nil {
		all = append(all, r.StageTwo.Warnings...)
	}
	return all
}

// HoldsResults reports whether the folder has work that another job must not replace
// unasked: scores, or a stage one that met its limits or was accepted without.
func (r *Record) HoldsResults() bool {
	converged := r.StageOne != nil && r.StageOne.Diagnostics != nil && r.StageOne.Diagnostics.Converged
	return converged || r.Status == Fitted || r.Status == Scored
}

// ScoresKey identifies the folder's table of users, and is "" until there is one.
func (r *Record) ScoresKey() string {
	if r.Status != Scored {
		return ""
	}
	return r.StageTwo.Key
}

// ErrNoRecord is ReadRecord's answer for a folder that perch has not used.
var ErrNoRecord = errors.New("not a run folder")

// ReadRecord reads a folder's run.json, of any format so far.
func ReadRecord(dir string) (*Record, error) {
	path := filepath.Join(dir, RecordFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, source.Unreadable(path, err)
	}
	r := &Record{}
	// A newer format may give other keys other types, so the version is judged first.
	err = json.Unmarshal(text, r)
	switch {
	case r.Versions["perch"] != "" && r.Format > Format:
		return nil, fault.Inputf("%s is in format %d, and this perch reads up to format %d; upgrade perch",
			path, r.Format, Format)
	case r.Versions["perch"] == "" || err != nil:
		return nil, fault.Inputf("%s is %w: it has no %s that perch wrote; give the output.dir of a run",
			dir, ErrNoRecord, RecordFile)
	case r.Format == 1:
		r.migrateFormat1(dir)
	}
	return r, nil
}
