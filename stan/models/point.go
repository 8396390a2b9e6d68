package models

import (
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/stan"
)

// SmallestStartingSD keeps a start clear of the published floor of 0.1 on every σ.
const SmallestStartingSD = 0.3

// Point is a value of every parameter, the users' included.
type Point struct {
	model.Draw
	// Theta2 is nil on a line.
	Theta, Theta2, Beta []float64
}

// User returns user i's position.
func (p *Point) User(i int) model.Position { return model.PositionAt(p.Theta, p.Theta2, i) }

// Values names the point for Stan, under the published parameterisation and the
// built-in one. A program takes the names that it declares.
func (p *Point) Values() stan.Values {
	intercept, lines := make([]float64, len(p.Phi)), p.Lines()
	for j := range intercept {
		intercept[j] = p.Alpha[j] + p.MuBeta - model.Bend(p.Gamma, p.Position(j))
	}
	interest := slices.Clone(p.Beta)
	floats.AddConst(-p.MuBeta, interest)
	values := stan.Values{
		"alpha": p.Alpha, "phi": p.Phi, "intercept": intercept, "slope": lines.Slopes,
		"theta": p.Theta, "beta": p.Beta, "interest": interest,
		"gamma": p.Gamma, "mu_beta": p.MuBeta, "sigma_beta": p.SigmaBeta, "dispersion": p.Dispersion,
		"mu_phi":      stat.Mean(p.Phi, nil),
		"sigma_phi":   max(stat.StdDev(p.Phi, nil), SmallestStartingSD),
		"sigma_alpha": max(stat.StdDev(p.Alpha, nil), SmallestStartingSD),
	}
	maps.Copy(values, p.inFrame(intercept, lines.Slopes))
	if p.InPlane() {
		variance := func(phi []float64) float64 {
			return max(stat.Variance(phi, nil), SmallestStartingSD*SmallestStartingSD)
		}
		maps.Copy(values, stan.Values{
			"phi2": p.Phi2, "slope2": lines.Slopes2, "theta2": p.Theta2,
			"phi_centre": []float64{stat.Mean(p.Phi, nil), stat.Mean(p.Phi2, nil)},
			"phi_spread": [][]float64{{variance(p.Phi), 0}, {0, variance(p.Phi2)}},
		})
	}
	return values
}

// inFrame names the point as include/frame_parameters.stan does, with the accounts' pins met.
func (p *Point) inFrame(intercept, slope []float64) stan.Values {
	level, tilt := stat.Mean(intercept, nil), stat.Mean(slope, nil)
	intercept, slope = slices.Clone(intercept), slices.Clone(slope)
	floats.AddConst(-level, intercept)
	floats.AddConst(-tilt, slope)
	reach, predictors := make([]float64, len(p.Theta)), make([]float64, len(p.Phi))
	for i := range reach {
		for j := range predictors {
			predictors[j] = p.Predictor(j, p.User(i), p.Beta[i])
		}
		reach[i] = floats.LogSumExp(predictors)
	}
	return stan.Values{
		"frame_intercept": intercept, "frame_slope": slope, "frame_theta": p.Theta, "frame_reach": reach,
		"frame_level": level, "frame_tilt": tilt, "frame_shift": 0, "frame_log_stretch": 0,
	}
}

// DrawAt returns the shared parameters in a row of the program's output.
func (v *Variant) DrawAt(t *stan.Table, row int) model.Draw {
	d := model.Draw{SigmaTheta: 1, Alpha: t.At(row, "alpha"), Phi: t.At(row, "phi")}
	if v.Family.Dimensions() == 2 {
		d.Phi2 = t.At(row, "phi2")
	}
	for _, s := range v.scalars() {
		*s.Of(&d) = t.At(row, s.Name)[0]
	}
	return d
}

// pointAt is DrawAt with the users' parameters, for a joint program.
func (v *Variant) pointAt(t *stan.Table, row int) Point {
	p := Point{Draw: v.DrawAt(t, row), Theta: t.At(row, "theta"), Beta: t.At(row, "beta")}
	if p.InPlane() {
		p.Theta2 = t.At(row, "theta2")
	}
	if len(p.Beta) == 0 {
		p.Beta = slices.Clone(t.At(row, "interest"))
		floats.AddConst(p.MuBeta, p.Beta)
	}
	return p
}
