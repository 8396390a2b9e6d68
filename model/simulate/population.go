package simulate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/perch/perch/model"
)

// Population describes a network to simulate.
type Population struct {
	Users, Accounts int
	// Like, if not nil, gives the accounts: their names, parties, φ and α.
	Like []model.AccountEstimate
	// MeanFollows is about how many accounts a user follows, counting the
	// people who follow none and so never appear.
	MeanFollows float64
	// PopularitySD is σ_α, or 0 for 1. The larger it is, the longer the tail of small accounts.
	PopularitySD float64
	// InterestSD is σ_β. The larger it is, the more users follow one account.
	InterestSD float64
	// InterestShape is β's distribution. The zero value is the model's own, the normal.
	InterestShape InterestShape
	// Polarisation, from 0 to under 1, parts the users into two camps that stand so
	// many sds either side of the middle.
	Polarisation float64
	// Dispersion, if not 0, makes negative binomial counts in place of follows.
	Dispersion float64
	// InPlane gives users and accounts a second axis. It makes follows, not counts.
	InPlane bool
	Seed    uint64
}

// InterestShape names a distribution of β.
type InterestShape string

const (
	// NormalInterest is the model's own.
	NormalInterest InterestShape = "normal"
	// SkewedInterest is a gamma distribution of skewness 1.
	SkewedInterest InterestShape = "skewed"
	// PowerLawInterest is exponential, so that the number of follows has a power law
	// with the exponent 1 + 1/σ_β.
	PowerLawInterest InterestShape = "power-law"
)

// draw returns a variate with mean 0 and sd 1.
func (s InterestShape) draw(rng *rand.Rand) float64 {
	switch s {
	case SkewedInterest:
		return distuv.Gamma{Alpha: 4, Beta: 2, Src: rng}.Rand() - 2
	case PowerLawInterest:
		return rng.ExpFloat64() - 1
	default:
		return rng.NormFloat64()
	}
}

// drawPosition returns a variate with mean 0 and sd 1 on each axis.
func (p Population) drawPosition(rng *rand.Rand) (theta model.Position) {
	if p.Polarisation != 0 {
		theta.X = float64(2*rng.IntN(2)-1) * p.Polarisation
	}
	theta.X += math.Sqrt(1-p.Polarisation*p.Polarisation) * rng.NormFloat64()
	if p.InPlane {
		theta.Y = rng.NormFloat64()
	}
	return theta
}
