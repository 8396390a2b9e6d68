package mh

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/model"
)

// moments holds E[x] and E[x²].
type moments struct{ mean, meanSquare float64 }

func momentsOf(draws []float64) moments {
	n := float64(len(draws))
	return moments{floats.Sum(draws) / n, floats.Dot(draws, draws) / n}
}

func (m moments) sd() float64 { return math.Sqrt(max(m.meanSquare-m.mean*m.mean, 0)) }

func newScore(theta moments, lo, hi float64, beta moments, rhat, ess float64) model.Score {
	return model.Score{
		Theta: float32(theta.mean), ThetaSD: float32(theta.sd()),
		ThetaLo: float32(lo), ThetaHi: float32(hi),
		Beta: float32(beta.mean), BetaSD: float32(beta.sd()),
		Rhat: float32(rhat), ESS: float32(ess),
	}
}

// withSecondAxis joins the scores of two axes.
func withSecondAxis(s, second model.Score) model.Score {
	s.Theta2, s.Theta2SD, s.Theta2Lo, s.Theta2Hi = second.Theta, second.ThetaSD, second.ThetaLo, second.ThetaHi
	s.Rhat, s.ESS, s.Status = max(s.Rhat, second.Rhat), min(s.ESS, second.ESS), cmp.Or(s.Status, second.Status)
	return s
}

func unscored(fit *model.Fit) model.Score {
	nan := math.NaN()
	score := newScore(moments{nan, nan}, nan, nan, moments{nan, nan}, nan, nan)
	score.Status = model.NoFittedAccount
	if fit.InPlane() {
		return withSecondAxis(score, score)
	}
	return score
}
