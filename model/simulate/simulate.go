// Package simulate draws follow networks from the model, and keeps the true values.
package simulate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/counts"
	"github.com/perch/perch/model/distance"
	"github.com/perch/perch/model/plane"
)

// World is a simulated network with the values that generated it.
type World struct {
	Family      model.Family
	Follows     *model.Follows
	Parties     []string
	Truth       model.Draw
	Theta, Beta []float64
	// Theta2 is nil on a line.
	Theta2 []float64
}

// New draws accounts, then users until p.Users of them follow something.
func New(p Population) *World {
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	f := &model.Follows{Starts: make([]uint32, 1, p.Users+1)}
	w := &World{Family: distance.Family{}, Follows: f}
	if p.Dispersion > 0 {
		w.Family = counts.Family{}
	}
	if p.InPlane {
		w.Family = plane.Family{}
	}
	if p.Like == nil {
		p.Like = p.drawAccounts(rng)
	}
	w.setAccounts(p)

	var id []byte
	// Ids of one width sort as their numbers do.
	firstID := int64(math.Pow10(len(strconv.Itoa(p.Users))))
	for f.Users.Len() < p.Users {
		theta := p.drawPosition(rng)
		beta := w.Truth.MuBeta + w.Truth.SigmaBeta*p.InterestShape.draw(rng)
		before := len(f.Edges)
		w.Family.Simulate(f, &w.Truth, theta, beta, rng)
		if len(f.Edges) == before {
			continue
		}
		id = strconv.AppendInt(id[:0], firstID+int64(f.Users.Len())+1, 10)
		id[0] = 'u'
		f.Users.Append(id)
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
		w.Theta = append(w.Theta, theta.X)
		if p.InPlane {
			w.Theta2 = append(w.Theta2, theta.Y)
		}
		w.Beta = append(w.Beta, beta)
	}
	return w
}

// Standardise restates the truth in the mean and sd of the users who follow something.
// In the plane the unit is the root of the axes' mean variance. It changes no probability.
func (w *World) Standardise() {
	var zero model.Position
	var variance float64
	zero.X, variance = stat.PopMeanVariance(w.Theta, nil)
	if w.Truth.InPlane() {
		var second float64
		zero.Y, second = stat.PopMeanVariance(w.Theta2, nil)
		variance = (variance + second) / 2
	}
	unit := cmp.Or(math.Sqrt(variance), 1) // a lone user has no spread
	restate := func(zero float64, axis ...[]float64) {
		for _, coordinates := range axis {
			floats.AddConst(-zero, coordinates)
			floats.Scale(1/unit, coordinates)
		}
	}
	restate(zero.X, w.Theta, w.Truth.Phi)
	restate(zero.Y, w.Theta2, w.Truth.Phi2)
	w.Truth.Gamma *= unit * unit
	w.Truth.SetMeanTheta(model.Divide(zero, -unit))
	w.Truth.SigmaTheta = 1 / unit
}

func byPopularity(a, b model.AccountEstimate) int { return cmp.Compare(b.Alpha, a.Alpha) }

// setAccounts lists the most popular first, and sets μ_β to give the mean follows.
func (w *World) setAccounts(p Population) {
	t := &w.Truth
	*t = model.Draw{Gamma: 0.9, SigmaBeta: p.InterestSD, SigmaTheta: 1, Dispersion: p.Dispersion}
	odds := 0.0 // Σ_j E_θ exp(α_j − γ|θ − φ_j|²)
	for _, a := range slices.SortedStableFunc(slices.Values(p.Like), byPopularity) {
		t.Alpha = append(t.Alpha, a.Alpha)
		t.Phi = append(t.Phi, a.Phi)
		w.Parties = append(w.Parties, a.Party)
		w.Follows.Accounts = append(w.Follows.Accounts, a.Account)
		if p.InPlane {
			t.Phi2 = append(t.Phi2, a.Phi2)
		}
		spread := 1 + 2*t.Gamma
		bend := model.Bend(t.Gamma, t.Position(len(t.Phi)-1))
		odds += math.Exp(a.Alpha-bend/spread) / math.Pow(math.Sqrt(spread), float64(w.Family.Dimensions()))
	}
	t.MuBeta = math.Log(p.MeanFollows/odds) - t.SigmaBeta*t.SigmaBeta/2
}
