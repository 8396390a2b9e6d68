package mh

import "github.com/perch/perch/model"

// Method names a way to estimate a user's posterior.
type Method string

// The methods of stage two.
const (
	Metropolis Method = "mh"
	Quadrature Method = "quadrature"
	RandomWalk Method = "random-walk"
)

// Settings steer stage two.
type Settings struct {
	Method Method
	// Draws is how many of the fit's draws to average over, evenly thinned.
	Draws         int
	InterestPrior model.InterestPrior
	Seed          uint64
	// Workers changes no score.
	Workers int
}

// DefaultSettings are those of a job that sets nothing, but for the workers.
var DefaultSettings = Settings{Method: Metropolis, Draws: 100, InterestPrior: model.WideInterest, Seed: 1, Workers: 1}

// drawsOf returns the stage-one draws that a user's posterior averages over.
func (s Settings) drawsOf(fit *model.Fit) []model.Draw {
	return s.InterestPrior.Apply(model.Thin(fit.Draws, s.Draws), fit.Scale)
}
