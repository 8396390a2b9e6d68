package stageone

import (
	"context"
	"errors"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
)

// Algorithm names a way to draw from the posterior.
type Algorithm string

const (
	// HMC is Hamiltonian Monte Carlo.
	HMC Algorithm = "hmc"
	// Laplace draws from the normal approximation at the mode: a preview.
	Laplace Algorithm = "laplace"
)

// laplaceUsersPerAccount is the fewest at which the mode is near the posterior.
// With one user to an account, γ at the mode is half the posterior's.
const laplaceUsersPerAccount = 10

// isNearlyNormal reports whether users outnumber accounts enough for the marginal posterior to be.
func isNearlyNormal(sample *model.Follows) bool {
	return sample.Len() >= laplaceUsersPerAccount*len(sample.Accounts)
}

// Check refuses an algorithm that would mislead on a sample.
func (a Algorithm) Check(sample *model.Follows) error {
	users, accounts := sample.Len(), len(sample.Accounts)
	if a == Laplace && !isNearlyNormal(sample) {
		return fault.Inputf("stage1.algorithm: laplace needs %d sampled users for each account, and there are %d "+
			"for %d; with so few the mode is far from the posterior. Use hmc", laplaceUsersPerAccount, users, accounts)
	}
	return nil
}

func (f *fitter) approximate(ctx context.Context) (*Result, error) {
	mode, err := f.findMode(ctx)
	if err != nil {
		return nil, err
	}
	concave, err := f.measureCurvature(ctx, mode)
	if err != nil {
		return nil, err
	}
	if !concave {
		return nil, errors.New("the posterior has no single peak to approximate; set stage1.algorithm: hmc")
	}
	draws, err := f.call(f.numbered("laplace")).Laplace(ctx, f.parametersAt(mode, 0), f.Chains*f.fullDraws())
	if err != nil {
		return nil, err
	}
	result, _ := f.summarise(tables{draws})
	result.Fit.Provenance = model.Provenance{Scale: model.SampledUsers, Approximate: true}
	result.Convergence = nil
	for i := range result.Parameters {
		result.Parameters[i].Mixing = diagnostics.NoChains
	}
	return result, nil
}
