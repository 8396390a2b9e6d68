// Package adequacy checks a fit of the distance family against the sample that it
// was fitted to. What it keeps is about accounts alone.
package adequacy

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance"
)

// Checks says how well a fit predicts its sample.
type Checks struct {
	// FitHash identifies the fit.
	FitHash string `json:"fit_hash"`
	// Users is how many of the sample were checked.
	Users    int       `json:"users"`
	Accounts []Account `json:"accounts"`
	// SecondDimension is the strength of the strongest pattern that the fit leaves
	// in the follows, as a share of that of the pattern which positions are there
	// to explain. It is near 0 for follows that the model generated.
	SecondDimension float64 `json:"second_dimension"`
}

// Account holds an account's followers among the left, middle and right third of
// the users. The totals say little, as α is free to match them.
type Account struct {
	Name      string     `json:"account"`
	Observed  [3]float64 `json:"observed"`
	Predicted [3]float64 `json:"predicted"`
	// Loading is the account's part in the pattern that the fit leaves.
	Loading float64 `json:"loading"`
}

// Applies reports whether a fit has the likelihood that Check assumes.
func Applies(fit *model.Fit) bool { return fit.Family == distance.Family{} && fit.Mismatch == "" }

// Check predicts the follows from the accounts' posterior means and each user's
// posterior mode. The sample's accounts are the fit's.
func Check(ctx context.Context, fit *model.Fit, sample *model.Follows) (*Checks, error) {
	const mostCells, fewestUsers = 2_500_000, 1500
	everyone := make([]int, sample.Len())
	for i := range everyone {
		everyone[i] = i
	}
	sample = sample.SelectUsers(model.Thin(everyone, max(mostCells/len(fit.Accounts), fewestUsers)))
	n, mean := sample.Len(), model.MeanDraw(fit.Draws)
	chances, thetas := mat.NewDense(n, len(fit.Accounts), nil), make([]float64, n)
	for i := range n {
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
		thetas[i] = placeUser(&mean, sample.Of(i), chances.RawRowView(i))
	}

	c := &Checks{Users: n, Accounts: make([]Account, len(fit.Accounts))}
	order := everyone[:n]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(thetas[a], thetas[b]) })
	for rank, i := range order {
		third := 3 * rank / n
		for j, p := range chances.RawRowView(i) {
			c.Accounts[j].Predicted[third] += p
		}
		for _, j := range sample.Of(i) {
			c.Accounts[j].Observed[third]++
		}
	}
	left, loadings := strongestPattern(sample, chances)
	fitWithoutPositions(sample, chances)
	if all, _ := strongestPattern(sample, chances); all > 0 {
		c.SecondDimension = left / all
	}
	for j, account := range fit.Accounts {
		c.Accounts[j].Name, c.Accounts[j].Loading = account.Name, loadings[j]
	}
	return c, nil
}

// placeUser returns the mode of a user's θ, and sets their chance of following each
// account. It runs Fisher scoring on θ and s = β − γθ², in which the log odds are
// linear: α − γφ² + s + 2γφθ.
func placeUser(d *model.Draw, follows []uint32, chances []float64) float64 {
	const mostSteps, settled = 40, 2e-3
	k, sumPhi := float64(len(follows)), 0.0
	for _, j := range follows {
		sumPhi += d.Phi[j]
	}
	theta, beta, precision := sumPhi/(k+1), d.MuBeta, 1/(d.SigmaBeta*d.SigmaBeta)
	for range mostSteps {
		tilt, pull := 2*d.Gamma*theta, precision*(beta-d.MuBeta) // ∂β/∂θ, and the prior's pull on β
		gradS, gradT := k-pull, 2*d.Gamma*sumPhi-theta-tilt*pull
		infoSS, infoST, infoTT := precision, precision*tilt, 1+precision*tilt*tilt
		for j, phi := range d.Phi {
			p, x := model.Logistic(d.Predictor(j, model.Position{X: theta}, beta)), 2*d.Gamma*phi
			w := p * (1 - p)
			chances[j] = p
			gradS, gradT = gradS-p, gradT-p*x
			infoSS, infoST, infoTT = infoSS+w, infoST+w*x, infoTT+w*x*x
		}
		det := infoSS*infoTT - infoST*infoST
		stepS, stepT := (infoTT*gradS-infoST*gradT)/det, (infoSS*gradT-infoST*gradS)/det
		stepBeta := stepS + tilt*stepT
		size := max(2*math.Abs(stepT), math.Abs(stepBeta))
		if size < settled {
			break
		}
		theta, beta = theta+stepT/max(size, 1), beta+stepBeta/max(size, 1)
	}
	return theta
}
