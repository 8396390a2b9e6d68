package model

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
)

// Population describes a two-party network to simulate.
type Population struct {
	Users, Accounts int
	// MeanFollows is about how many accounts a user follows, counting the
	// people who follow none and so never appear.
	MeanFollows float64
	// InterestSD is σ_β. The larger it is, the more users follow one account.
	InterestSD float64
	// Dispersion, if not 0, makes negative binomial counts in place of follows.
	Dispersion float64
	Seed       uint64
}

// World is a simulated network with the values that generated it.
type World struct {
	Follows     *Follows
	Parties     []string
	Truth       Draw
	Theta, Beta []float64
}

const simulatedGamma = 0.9

// Simulate draws accounts, then users until p.Users of them follow something.
func Simulate(p Population) *World {
	rng := rand.New(rand.NewPCG(p.Seed, 0))
	w := &World{Follows: &Follows{Starts: make([]uint32, 1, p.Users+1)}}
	w.drawAccounts(p, rng)

	f := w.Follows
	var id []byte
	// Ids of one width sort as their numbers do.
	firstID := int64(math.Pow10(len(strconv.Itoa(p.Users))))
	for f.Users.Len() < p.Users {
		theta := rng.NormFloat64()
		beta := w.Truth.MuBeta + w.Truth.SigmaBeta*rng.NormFloat64()
		before := len(f.Edges)
		if p.Dispersion > 0 {
			w.Truth.addCounts(f, theta, beta, rng)
		} else {
			f.Edges = w.Truth.appendFollows(f.Edges, theta, beta, rng)
		}
		if len(f.Edges) == before {
			continue
		}
		id = strconv.AppendInt(id[:0], firstID+int64(f.Users.Len())+1, 10)
		id[0] = 'u'
		f.Users.Append(id)
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
		w.Theta, w.Beta = append(w.Theta, theta), append(w.Beta, beta)
	}
	return w
}

// drawAccounts places the parties either side of zero, the most popular first.
func (w *World) drawAccounts(p Population, rng *rand.Rand) {
	t := &w.Truth
	t.Gamma, t.SigmaBeta, t.Dispersion = simulatedGamma, p.InterestSD, p.Dispersion
	for range p.Accounts {
		t.Alpha = append(t.Alpha, rng.NormFloat64())
	}
	slices.SortFunc(t.Alpha, func(a, b float64) int { return cmp.Compare(b, a) })

	odds := 0.0 // Σ_j E_θ exp(α_j − γ(θ − φ_j)²)
	for j, alpha := range t.Alpha {
		party, side := "D", -1.0
		if j%2 == 1 {
			party, side = "R", 1
		}
		phi := side + 0.45*rng.NormFloat64()
		t.Phi = append(t.Phi, phi)
		w.Parties = append(w.Parties, party)
		w.Follows.Accounts = append(w.Follows.Accounts,
			fmt.Sprintf("account%0*d", len(strconv.Itoa(p.Accounts)), j+1))
		odds += math.Exp(alpha-t.Gamma*phi*phi/(1+2*t.Gamma)) / math.Sqrt(1+2*t.Gamma)
	}
	t.MuBeta = math.Log(p.MeanFollows/odds) - t.SigmaBeta*t.SigmaBeta/2
}

// appendFollows draws one user's follows in time proportional to their number.
// With α descending, logit⁻¹(α_j + β) bounds the probability of every account
// from j on, so a geometric skip finds the next candidate and thinning corrects.
func (d *Draw) appendFollows(edges []uint32, theta, beta float64, rng *rand.Rand) []uint32 {
	for j := 0; j < len(d.Alpha); j++ {
		top := d.Alpha[j] + beta
		skip := rng.ExpFloat64() / Softplus(top) // Softplus is −log(1 − bound)
		if skip >= float64(len(d.Alpha)-j) {
			break
		}
		j += int(skip)
		if rng.Float64()*Logistic(top) < Logistic(d.Predictor(j, theta, beta)) {
			edges = append(edges, uint32(j))
		}
	}
	return edges
}

// addCounts draws one user's counts, each a Poisson whose mean is a gamma variate.
func (d *Draw) addCounts(f *Follows, theta, beta float64, rng *rand.Rand) {
	for j := range d.Alpha {
		noise := distuv.Gamma{Alpha: d.Dispersion, Beta: d.Dispersion, Src: rng}.Rand()
		if count := (distuv.Poisson{Lambda: noise * math.Exp(d.Predictor(j, theta, beta)), Src: rng}).Rand(); count > 0 {
			f.Edges, f.Counts = append(f.Edges, uint32(j)), append(f.Counts, uint32(count))
		}
	}
}
