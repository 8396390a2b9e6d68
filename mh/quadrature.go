package mh

import (
	"math"

	"github.com/perch/perch/internal/diagnostics"
	"github.com/perch/perch/model"
)

// quadrature scores a user by summing over the lattice.
type quadrature struct {
	posterior
	cdf cdf
}

func (q *quadrature) score(follows model.Row, _ uint64) model.Score {
	theta, beta := q.set(follows)
	q.cdf.set(q.Window, q.logPooled)
	lo, hi := q.cdf.quantile(diagnostics.LowerTail), q.cdf.quantile(diagnostics.UpperTail)
	return newScore(theta, lo, hi, beta, math.NaN(), math.NaN())
}
