package mh

import (
	"math/bits"

	"github.com/perch/perch/model"
)

// patterns numbers the distinct follow lists in order of first appearance.
type patterns struct {
	follows   *model.Follows
	byHash    map[uint64]uint32
	firstUser []uint32
}

func newPatterns(follows *model.Follows) *patterns {
	return &patterns{follows: follows, byHash: map[uint64]uint32{}}
}

// number returns the number of a user's pattern, and whether it is new.
func (p *patterns) number(user int) (number uint32, isNew bool) {
	follows := p.follows.Row(user)
	hash := hashPattern(follows)
	if known, ok := p.byHash[hash]; ok && follows.Compare(p.follows.Row(int(p.firstUser[known]))) == 0 {
		return known, false
	}
	number = uint32(len(p.firstUser))
	p.byHash[hash] = number
	p.firstUser = append(p.firstUser, uint32(user))
	return number, true
}

// golden is 2⁶⁴ divided by the golden ratio.
const golden = 0x9e3779b97f4a7c15

// hashPattern also seeds the pattern's sampler, so changing it changes results.
func hashPattern(follows model.Row) uint64 {
	hash := uint64(golden)
	for i, account := range follows.Accounts {
		hi, lo := bits.Mul64(hash+uint64(account)+uint64(follows.Count(i)-1)<<32, golden)
		hash = hi ^ lo
	}
	return hash
}

// scoreStore holds each pattern's score, in pages so that growth copies nothing.
type scoreStore struct {
	pages []*[scorePage]model.Score
	count int
}

const scorePage = 1 << 12

func (s *scoreStore) add(scores []model.Score) {
	for _, score := range scores {
		if s.count%scorePage == 0 {
			s.pages = append(s.pages, new([scorePage]model.Score))
		}
		s.pages[s.count/scorePage][s.count%scorePage] = score
		s.count++
	}
}

func (s *scoreStore) gather(patterns []uint32) []model.Score {
	scores := make([]model.Score, len(patterns))
	for i, pattern := range patterns {
		scores[i] = s.pages[pattern/scorePage][pattern%scorePage]
	}
	return scores
}
