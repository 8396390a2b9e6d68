// Package compare sets run folders side by side: how far their estimates agree,
// which accounts differ most, how their stage ones went, and which predicts best.
package compare

import (
	"context"
	"errors"

	"github.com/perch/perch/io/fitdir"
	"github.com/perch/perch/io/runfolder"
	"github.com/perch/perch/model"
)

// Run is one folder, and how it differs from the first.
type Run struct {
	Dir    string           `json:"dir"`
	Status runfolder.Status `json:"status"`
	// Model is the Stan program, or the file that the fit was imported from.
	Model       string             `json:"model,omitempty"`
	Approximate bool               `json:"approximate,omitempty"`
	Diagnostics *model.Convergence `json:"diagnostics,omitempty"`
	Gamma       float64            `json:"gamma"`
	Seconds     float64            `json:"seconds"`

	// Phi and Theta are nil for the first run, or where too few are shared.
	Phi    *Agreement `json:"phi,omitempty"`
	Theta  *Agreement `json:"theta,omitempty"`
	Movers []Mover    `json:"movers,omitempty"`

	// Prediction is nil until the runs are ranked.
	*Prediction
}

// Agreement compares a run's estimates with the first run's.
type Agreement struct {
	N int     `json:"n"`
	R float64 `json:"r"`
	// Slope is the ratio of this run's unit to the first's: that of their sds,
	// with the sign of R.
	Slope float64 `json:"slope"`
	// SDRatio is the median ratio of the posterior sds, for φ only.
	SDRatio float64 `json:"sd_ratio,omitempty"`
}

// Mover is an account's φ in both runs, on the first one's scale.
type Mover struct {
	Account string  `json:"account"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	// Placed says that it did not shape the scale of one run, or of both.
	Placed bool `json:"placed,omitempty"`
}

// folder is what a comparison reads from a run folder before its users.
type folder struct {
	dir      string
	record   *runfolder.Record
	fit      *model.Fit
	accounts []model.AccountEstimate
	// seen is read only for ranking, and is empty if it is not known.
	seen model.Seen
}

// Comparison holds folders side by side.
type Comparison struct {
	Runs    []Run
	folders []folder
}

// FirstFit returns the fit that the others are compared with.
func (c *Comparison) FirstFit() *model.Fit { return c.folders[0].fit }

// Folders compares each folder with the first.
func Folders(ctx context.Context, dirs []string) (*Comparison, error) {
	c := &Comparison{}
	for i, dir := range dirs {
		f, err := open(ctx, dir)
		if err != nil {
			return nil, err
		}
		c.folders, c.Runs = append(c.folders, f), append(c.Runs, f.describe())
		if i == 0 {
			continue
		}
		first, run := c.folders[0], &c.Runs[i]
		run.Phi, run.Movers = compareAccounts(first, f)
		if first.record.Status == runfolder.Scored && f.record.Status == runfolder.Scored {
			run.Theta, err = compareUsers(ctx, first, f)
			if err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// open reads a run folder, or a fit that stands alone.
func open(ctx context.Context, dir string) (folder, error) {
	record, err := runfolder.ReadRecord(dir)
	if _, locateErr := fitdir.Locate(dir); locateErr == nil && errors.Is(err, runfolder.ErrNoRecord) {
		record = &runfolder.Record{Status: runfolder.Fitted}
	} else if err != nil {
		return folder{}, err
	}
	fit, err := fitdir.Read(ctx, dir)
	if err != nil {
		return folder{}, err
	}
	return folder{dir: dir, record: record, fit: fit, accounts: fit.Estimates(model.Limits{})}, nil
}

func (f folder) describe() Run {
	run := Run{Dir: f.dir, Status: f.record.Status, Model: f.fit.Source, Approximate: f.fit.Approximate}
	for _, draw := range f.fit.Draws {
		run.Gamma += draw.Gamma / float64(len(f.fit.Draws))
	}
	if one := f.record.StageOne; one != nil {
		run.Diagnostics = one.Diagnostics
	}
	for _, timing := range f.record.Seconds {
		if !timing.Once() {
			run.Seconds += timing.Seconds
		}
	}
	return run
}
