package stageone

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/correspondence"
	"github.com/perch/perch/stan/models"
)

// start is a rough value of every parameter, the users' included.
type start struct{ models.Point }

// newStart places users and accounts along the leading axes of a correspondence
// analysis. A line takes the anchors' own axis where the first does not part them.
func newStart(sample *model.Follows, anchors model.Anchors, dimensions int) *start {
	rng := rand.New(rand.NewPCG(0, 0))
	noise := correspondence.RandomStart(len(sample.Accounts), rng)
	accounts, users := correspondence.Axis(sample, noise, correspondence.Converged)
	floats.Scale(anchors.Sign(accounts), accounts)
	s := &start{models.Point{Draw: model.Draw{Gamma: 0.8, SigmaTheta: 1, Dispersion: 1}}}
	if dimensions == 2 {
		noise = correspondence.RandomStart(len(sample.Accounts), rng)
		_, second := correspondence.Axis(sample, noise, correspondence.Converged, accounts)
		s.Theta2 = normalScores(second)
		s.Phi2 = s.placeAccounts(sample, s.Theta2)
	} else if anchors.Separation(accounts) < model.GoodSeparation { // never, unless they are on both sides
		const rounds = 3 // enough to reach every account, too few to drift to the first axis
		_, users = correspondence.Axis(sample, anchors.Signs(), rounds)
	}
	s.Theta = normalScores(users)
	s.Phi = s.placeAccounts(sample, s.Theta)
	sign := anchors.Sign(s.Phi)
	floats.Scale(sign, s.Phi)
	floats.Scale(sign, s.Theta)
	s.matchDegrees(sample)
	return s
}

// normalScores gives θ its prior's distribution, which tames the long tails that
// a small, tight-knit camp puts on a correspondence axis.
func normalScores(x []float64) []float64 {
	order, scores := make([]int, len(x)), make([]float64, len(x))
	floats.ArgsortStable(slices.Clone(x), order)
	for rank, i := range order {
		scores[i] = mathext.NormalQuantile((float64(rank) + 0.5) / float64(len(x)))
	}
	return scores
}

// placeAccounts inverts E[θ | follows j] = 2γφ_j / (1 + 2γ), which holds where
// follows are rare.
func (s *start) placeAccounts(sample *model.Follows, thetas []float64) []float64 {
	phi, followers := make([]float64, len(sample.Accounts)), sample.Followers()
	for i, theta := range thetas {
		for _, j := range sample.Of(i) {
			phi[j] += theta / float64(followers[j]) * (1 + 2*s.Gamma) / (2 * s.Gamma)
		}
	}
	return phi
}

// matchDegrees scales α and β in turn towards the values at which every account
// and user expects the follows that they have.
func (s *start) matchDegrees(sample *model.Follows) {
	const rounds, mostUsers = 6, 2000
	s.Alpha, s.Beta = make([]float64, len(s.Phi)), make([]float64, len(s.Theta))
	followers, stride := sample.Followers(), 1+len(s.Theta)/(mostUsers+1)
	odds, expected := make([]float64, len(s.Phi)), make([]float64, len(s.Phi))
	for round := range rounds {
		clear(expected)
		for i := range s.Theta {
			if i%stride != 0 && round < rounds-1 {
				continue
			}
			for j := range odds {
				odds[j] = math.Exp(s.Predictor(j, s.User(i), 0))
			}
			degree := float64(sample.Degree(i))
			scale := degree / floats.Sum(odds)
			for range 2 {
				total := 0.0
				for _, x := range odds {
					total += scale * x / (1 + scale*x)
				}
				scale *= degree / total
			}
			s.Beta[i] = math.Log(scale)
			for j, x := range odds {
				expected[j] += scale * x / (1 + scale*x)
			}
		}
		floats.Scale(float64(len(sample.Edges))/floats.Sum(expected), expected)
		for j := range s.Alpha {
			s.Alpha[j] += math.Log(float64(followers[j]) / expected[j])
		}
	}
	for i := range s.Beta {
		s.Beta[i] += math.Log(sample.Row(i).Total() / float64(sample.Degree(i))) // 0 unless picks are counted
	}
	// The data fix only α + β, and α's prior is centred on zero.
	shift := stat.Mean(s.Alpha, nil)
	floats.AddConst(-shift, s.Alpha)
	floats.AddConst(shift, s.Beta)
	s.MuBeta, s.SigmaBeta = stat.MeanStdDev(s.Beta, nil)
	s.SigmaBeta = max(s.SigmaBeta, models.SmallestStartingSD)
}

// scatter returns the start moved at random, so that chains begin apart.
func (s *start) scatter(seed uint32, chain int) *models.Point {
	rng := rand.New(rand.NewPCG(uint64(seed), uint64(chain)))
	jitter := func(values []float64) []float64 {
		moved := make([]float64, len(values))
		for i, x := range values {
			moved[i] = x + 0.2*rng.NormFloat64()
		}
		return moved
	}
	out := models.Point{Draw: s.Draw, Theta: jitter(s.Theta), Beta: jitter(s.Beta)}
	out.Alpha, out.Phi, out.Gamma = jitter(s.Alpha), jitter(s.Phi), s.Gamma*math.Exp(0.2*rng.NormFloat64())
	if s.InPlane() {
		out.Phi2, out.Theta2 = jitter(s.Phi2), jitter(s.Theta2)
	}
	return &out
}
