package population

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
)

// carry returns a draw with the lines l, on the scale whose zero and unit are the given
// values of t.
func (x *parameters) carry(draw model.Draw, l model.Lines, zero model.Position, unit float64) model.Draw {
	onScale := func(t model.Position) model.Position { return model.Divide(x.shape().round(r2.Sub(t, zero)), unit) }
	out := draw.WithRoom(0)
	out.Gamma = math.Exp(x[logBend]) * unit * unit
	out.SetMeanTheta(onScale(x.centre()))
	out.SigmaTheta, out.SigmaBeta = math.Exp(x[logPositionSD])/unit, math.Exp(x[logInterestSD])
	out.Alpha = x.popularities(l)
	for j := range out.Phi {
		out.SetPosition(j, onScale(x.peak(l.Slope(j))))
	}
	// The data fix only α + β. The mean of α stays where its prior put it.
	level := stat.Mean(out.Alpha, nil) - stat.Mean(draw.Alpha, nil)
	floats.AddConst(-level, out.Alpha)
	out.MuBeta = x[interestMean] + level
	return out
}

// peak returns the t at which an account with the given slope is likeliest to be
// followed: S⁻¹(s + h) / 2g.
func (x *parameters) peak(slope r2.Vec) model.Position {
	return model.Divide(x.shape().solve(r2.Add(slope, x.tilt())), 2*math.Exp(x[logBend]))
}

// popularities returns each account's log odds at its peak, where b = 0:
// a + (s + h) · peak / 2.
func (x *parameters) popularities(l model.Lines) []float64 {
	alpha := make([]float64, len(l.Slopes))
	for j, intercept := range l.Intercepts {
		alpha[j] = intercept + r2.Dot(r2.Add(l.Slope(j), x.tilt()), x.peak(l.Slope(j)))/2
	}
	return alpha
}

// CarryParameters returns a model's other parameters on the scale of after, which Fit
// made of before, and adds the prior of θ. It knows the built-in models' variables, and
// leaves any other on stage one's scale.
func CarryParameters(parameters []model.Parameter, before, after *model.Fit) []model.Parameter {
	parameters = slices.Clone(parameters)
	for _, s := range model.ThetaPriorScalars(after.Family) {
		summary := after.Summarise(func(d *model.Draw) float64 { return *s.Of(d) })
		parameters = append(parameters, model.Parameter{
			Variable: s.Name, Label: s.Name, Draws: make([]float64, len(after.Draws)), Mixing: summary.Mixing,
		})
	}
	for i, p := range parameters {
		parameters[i].Draws = make([]float64, len(p.Draws))
		for d, value := range p.Draws {
			parameters[i].Draws[d] = carryValue(p.Variable, value, after.Family, &before.Draws[d], &after.Draws[d])
		}
	}
	return parameters
}

func carryValue(variable string, value float64, family model.Family, before, after *model.Draw) float64 {
	for _, s := range slices.Concat(model.SharedScalars, model.ThetaPriorScalars(family)) {
		if s.Name == variable {
			return *s.Of(after)
		}
	}
	// Any further accounts were placed afterwards.
	fitted := len(before.Phi)
	if variable == "sigma_alpha" {
		return value * floats.Norm(after.Alpha[:fitted], 2) / floats.Norm(before.Alpha, 2)
	}
	if after.InPlane() { // where one coordinate does not say where a point goes
		return value
	}
	shift, factor := stat.LinearRegression(before.Phi, after.Phi[:fitted], nil, false) // the line is exact
	switch variable {
	case "mu_phi", "party_mean":
		return shift + factor*value
	case "sigma_phi", "party_sd":
		return factor * value
	}
	return value
}
