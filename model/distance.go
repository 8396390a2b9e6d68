package model

import "math"

// LogOdds returns the log odds that a user at (θ, β) follows account j.
func (d *Draw) LogOdds(j int, theta, beta float64) float64 {
	gap := theta - d.Phi[j]
	return d.Alpha[j] + beta - d.Gamma*gap*gap
}

// LogJoint returns log p(follows, θ, β | d) under the distance family, summed
// account by account. It is the definition that the fast paths are tested on.
func (d *Draw) LogJoint(follows []uint32, theta, beta float64) float64 {
	sum := logNormal(theta, 0, 1) + logNormal(beta, d.MuBeta, d.SigmaBeta)
	for _, j := range follows {
		sum += d.LogOdds(int(j), theta, beta)
	}
	for j := range d.Phi {
		sum -= Softplus(d.LogOdds(j, theta, beta))
	}
	return sum
}

// Softplus returns log(1 + eˣ) without overflow.
func Softplus(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }

// Logistic returns 1 / (1 + e⁻ˣ).
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func logNormal(x, mean, sd float64) float64 {
	z := (x - mean) / sd
	return -z*z/2 - math.Log(sd*math.Sqrt2*math.SqrtPi)
}
