package mh

import "github.com/perch/perch/model"

// scoreStore holds each pattern's score. It is most of stage two's memory, so on a line it
// keeps nothing for the second axis.
type scoreStore struct {
	inPlane bool
	first   pagedList[lineScore]
	second  pagedList[axisScore]
}

type axisScore struct{ mean, sd, lo, hi float32 }

type lineScore struct {
	theta                   axisScore
	beta, betaSD, rhat, ess float32
	status                  model.Status
}

func (s *scoreStore) add(scores []model.Score) {
	for _, x := range scores {
		theta := axisScore{x.Theta, x.ThetaSD, x.ThetaLo, x.ThetaHi}
		s.first.add(lineScore{theta, x.Beta, x.BetaSD, x.Rhat, x.ESS, x.Status})
		if s.inPlane {
			s.second.add(axisScore{x.Theta2, x.Theta2SD, x.Theta2Lo, x.Theta2Hi})
		}
	}
}

func (s *scoreStore) gather(patterns []uint32) []model.Score {
	scores := make([]model.Score, len(patterns))
	for i, pattern := range patterns {
		x, second := s.first.at(pattern), &axisScore{}
		if s.inPlane {
			second = s.second.at(pattern)
		}
		scores[i] = model.Score{
			Theta: x.theta.mean, ThetaSD: x.theta.sd, ThetaLo: x.theta.lo, ThetaHi: x.theta.hi,
			Beta: x.beta, BetaSD: x.betaSD, Rhat: x.rhat, ESS: x.ess, Status: x.status,
			Theta2: second.mean, Theta2SD: second.sd, Theta2Lo: second.lo, Theta2Hi: second.hi,
		}
	}
	return scores
}

const pageSize = 1 << 12

// pagedList is a list whose growth copies nothing.
type pagedList[T any] struct {
	pages []*[pageSize]T
	count uint32
}

func (l *pagedList[T]) add(value T) {
	if l.count%pageSize == 0 {
		l.pages = append(l.pages, new([pageSize]T))
	}
	*l.at(l.count) = value
	l.count++
}

func (l *pagedList[T]) at(i uint32) *T { return &l.pages[i/pageSize][i%pageSize] }
