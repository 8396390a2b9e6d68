// Package fitdir reads and writes the portable fit: a folder that holds all that
// stage two needs, and no user's score.
//
//	fit.json      format and family, and the keys of model.Provenance
//	accounts.csv  account, and id if known; row j is index j
//	draws.csv     gamma, mu_beta, sigma_beta, alpha.j and phi.j; a row for each draw
//
// A family may add columns to draws.csv. Format 2 adds mu_theta and sigma_theta, the
// prior of θ, which is N(0, 1) in format 1, and may list twins in fit.json
// and mark placed accounts in accounts.csv. The family plane is in format 2, and adds
// mu_theta2 and phi2.j.
package fitdir

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/perch/perch/internal/digest"
	"github.com/perch/perch/model"
)

// Format is the newest version of the layout.
const Format = 2

// The files of a fit.
const (
	metaFile     = "fit.json"
	accountsFile = "accounts.csv"
	DrawsFile    = "draws.csv"
)

// Files matches the names of a fit's files.
var Files = regexp.MustCompile(`^(fit\.json|accounts\.csv|draws\.csv)$`)

// meta is fit.json.
type meta struct {
	Format int    `json:"format"`
	Family string `json:"family"`
	// Hash, if not empty, is that of the fit as perch wrote it.
	Hash string `json:"hash,omitempty"`
	model.Provenance
}

// formatOf returns the oldest format that holds a fit, so that every perch that would
// read it rightly can.
func formatOf(fit *model.Fit) int {
	if hasThetaPrior(fit) || len(fit.Twins) > 0 || fit.HasPlaced() || fit.InPlane() {
		return 2
	}
	return 1
}

func hasThetaPrior(fit *model.Fit) bool {
	return slices.ContainsFunc(fit.Draws, func(d model.Draw) bool { return d.MuTheta != 0 || d.SigmaTheta != 1 })
}

// Hash identifies a fit's accounts and draws. Stored folders hold it.
func Hash(fit *model.Fit) string {
	parts, withPrior := []any{fit.Family.Name(), fit.Names()}, hasThetaPrior(fit)
	for _, d := range fit.Draws {
		parts = append(parts, []float64{d.Gamma, d.MuBeta, d.SigmaBeta, d.Dispersion}, d.Alpha, d.Phi)
		if withPrior {
			parts = append(parts, []float64{d.MuTheta, d.SigmaTheta})
		}
		if d.InPlane() {
			parts = append(parts, []float64{d.MuTheta2}, d.Phi2)
		}
	}
	return digest.Of(parts...)
}

// drawColumns returns the columns of draws.csv.
func drawColumns(format int, family model.Family, accounts int) []model.Scalar {
	columns := slices.Clone(model.SharedScalars)
	if format >= 2 {
		columns = append(columns, model.ThetaPriorScalars(family)...)
	}
	columns = append(columns, family.Scalars()...)
	addVector := func(name string, limit float64, of func(*model.Draw) []float64) {
		for j := range accounts {
			element := func(d *model.Draw) *float64 { return &of(d)[j] }
			label := name + "." + strconv.Itoa(j+1)
			columns = append(columns, model.Scalar{Name: label, Of: element, Least: -limit, Most: limit})
		}
	}
	addVector("alpha", 5000, func(d *model.Draw) []float64 { return d.Alpha })
	addVector("phi", 100, func(d *model.Draw) []float64 { return d.Phi })
	if family.Dimensions() == 2 {
		addVector("phi2", 100, func(d *model.Draw) []float64 { return d.Phi2 })
	}
	return columns
}

func blankDraw(family model.Family, accounts int) model.Draw {
	d := model.Draw{SigmaTheta: 1, Alpha: make([]float64, accounts), Phi: make([]float64, accounts)}
	if family.Dimensions() == 2 {
		d.Phi2 = make([]float64, accounts)
	}
	return d
}
