package latent

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A change δ in a user's log prior or log likelihood changes their posterior mean of any f(θ) by
// Cov(f, δ), to first order. So one pass over the users gives how an estimate depends on the prior's
// coefficients and on the fit's draws, and nothing is fitted again.

// sensitivity holds the derivatives of Σ x E[f(θ)] over the users, for some outcomes f. The first
// two have a row for each outcome and column of the design.
type sensitivity struct {
	toCoefficients, toDraws *mat.Dense
	// gradients has a column for each draw: the change in the gradient of the log posterior.
	gradients *mat.Dense
}

// newSensitivity lays one out in memory that has r.sensitivityLength elements.
func (r *Regression) newSensitivity(memory []float64, outcomes int) sensitivity {
	rows, n, draws := outcomes*r.columns(), len(r.coefficients), len(r.likelihoods.draws)
	return sensitivity{
		toCoefficients: mat.NewDense(rows, n, memory[:rows*n]),
		toDraws:        mat.NewDense(rows, draws, memory[rows*n:][:rows*draws]),
		gradients:      mat.NewDense(n, draws, memory[rows*(n+draws):]),
	}
}

func (r *Regression) sensitivityLength(outcomes int) int {
	rows, n, draws := outcomes*r.columns(), len(r.coefficients), len(r.likelihoods.draws)
	return rows*(n+draws) + n*draws
}

// project regresses each outcome, a function of θ, on the design. It also sets r.moves.
func (r *Regression) project(ctx context.Context, outcomes ...*curve) ([][]Estimate, error) {
	sum, err := sumOver(ctx, r.strata, r.sensitivityLength(len(outcomes)), func(sum []float64, s *stratum, b *belief) {
		r.believe(b, s, r.coefficients)
		r.addSensitivity(r.newSensitivity(sum, len(outcomes)), s, b, outcomes)
	})
	if err != nil {
		return nil, err
	}
	total := r.newSensitivity(sum, len(outcomes))
	if r.precision.SolveTo(&r.moves, total.gradients) != nil {
		return nil, ErrNoMode
	}
	p, estimates := r.columns(), make([][]Estimate, len(outcomes))
	for o, outcome := range outcomes {
		part := func(m *mat.Dense) mat.Matrix { return m.Slice(o*p, (o+1)*p, 0, m.RawMatrix().Cols) }
		estimates[o], err = r.estimate(ctx, outcome, part(total.toCoefficients), part(total.toDraws))
		if err != nil {
			return nil, err
		}
	}
	return estimates, nil
}

// addSensitivity adds a stratum's part, given its belief.
func (r *Regression) addSensitivity(sum sensitivity, s *stratum, b *belief, outcomes []*curve) {
	changes := r.likelihoods.changesOf(s)
	perDraw := make([]float64, len(changes))
	covariances := func(centred *curve) []float64 {
		for d := range changes {
			perDraw[d] = centred.dot(&changes[d])
		}
		return perDraw
	}
	var centred curve
	for o, outcome := range outcomes {
		centred.centre(outcome, &b.posterior)
		var perShape [shapes]float64
		for m := range perShape {
			perShape[m] = centred.dot(&b.scores[m])
		}
		toDraws := covariances(&centred)
		for j, x := range r.x.RawRowView(s.row) {
			if x == 0 {
				continue
			}
			row := o*r.columns() + j
			floats.AddScaled(sum.toDraws.RawRowView(row)[:len(toDraws)], s.standsFor*x, toDraws)
			for _, t := range b.terms {
				floats.AddScaled(sum.toCoefficients.RawRowView(row)[t.first:][:shapes], s.size()*x*t.value, perShape[:])
			}
		}
	}
	for m := range shapes {
		centred.centre(&b.scores[m], &b.posterior)
		toDraws := covariances(&centred)
		for _, t := range b.terms {
			floats.AddScaled(sum.gradients.RawRowView(t.first + m)[:len(toDraws)], s.standsFor*t.value, toDraws)
		}
	}
}

// changesOf returns the change in a stratum's log likelihood from the reference to each draw, or
// nothing if other strata stand for it.
func (l *Likelihoods) changesOf(s *stratum) []curve {
	if s.standsFor == 0 {
		return nil
	}
	changes, slopeShifts := make([]curve, len(l.draws)), make([]float64, len(l.draws))
	l.meanSlopeShifts(slopeShifts, s.users...)
	for d := range changes {
		changes[d] = *s.changeTo(d)
		changes[d].addScaled(slopeShifts[d], thetas)
	}
	return changes
}

// estimate regresses one outcome, given the derivatives of Σ x E[f(θ)].
func (r *Regression) estimate(ctx context.Context, f *curve, toCoefficients, toDraws mat.Matrix) ([]Estimate, error) {
	means, err := r.regressMeans(ctx, f)
	if err != nil {
		return nil, err
	}
	var solved, ofPrior, shifts mat.Dense
	if r.precision.SolveTo(&solved, toCoefficients.T()) != nil {
		return nil, ErrNoMode
	}
	ofPrior.Mul(toCoefficients, &solved)
	ofPrior.Add(&ofPrior, means.covariance)
	shifts.Mul(toCoefficients, &r.moves)
	shifts.Add(&shifts, toDraws)

	var weights mat.Dense // turns Σ x f into the design's coefficients
	weights.Mul(r.restore, &r.inverse)
	shifts.Mul(&weights, &shifts)
	estimates := make([]Estimate, r.columns())
	for j := range estimates {
		w := weights.RowView(j)
		value := mat.Dot(r.restore.RowView(j), &means.coefficients)
		estimates[j] = Estimate{Value: value, variance: mat.Inner(w, &ofPrior, w), shifts: shifts.RawRowView(j)}
	}
	return estimates, nil
}
