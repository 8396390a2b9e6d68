package echo

import (
	"math"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/internal/radix"
)

// node numbers the run's accounts, then its users.
type node uint32

type edge struct {
	from, to node
	count    float64
}

// link is an edge in the form in which it is sorted.
type link = radix.Item[float64]

func (e edge) link() link { return link{High: uint32(e.from), Low: uint32(e.to), Value: e.count} }

func edgeOf(l link) edge { return edge{node(l.High), node(l.Low), l.Value} }

// network is who retweeted whom. Someone who is both a fitted account and a user
// is the account, whose position rests on far more follows.
type network struct {
	run      *results.Run
	users    *results.Users
	centre   float64
	links    []link
	mismatch results.Mismatch
}

// match returns an interaction as an edge, or why it cannot be used.
func (n *network) match(i interaction) (e edge, outcome finding.Outcome) {
	e.from, outcome = n.find(i.retweeter)
	if outcome != finding.Matched {
		return e, "retweeter " + outcome
	}
	e.to, outcome = n.find(i.author)
	e.count = float64(i.count)
	switch {
	case outcome != finding.Matched:
		return e, "author " + outcome
	case e.from == e.to:
		return e, "retweeter is the author"
	case e.count == 0:
		return e, "has a count of 0"
	}
	return e, finding.Matched
}

func (n *network) find(id string) (node, finding.Outcome) {
	row, isAccount := n.run.FindAccount(id)
	if isAccount && !math.IsNaN(n.run.Accounts[row].Phi) {
		return node(row), finding.Matched
	}
	user, outcome := n.users.Find(id)
	if outcome == finding.NotInRun && isAccount {
		outcome = finding.NoScore
	}
	if outcome == finding.NotInRun {
		n.mismatch.Note(id)
	}
	return node(len(n.run.Accounts) + user), outcome
}

// user returns a node's index among the users, which is negative for an account.
func (n *network) user(v node) int { return int(v) - len(n.run.Accounts) }

// position is a node's φ or θ. It has the single precision of users' scores, so
// that a position which is written as the centre compares equal to it.
func (n *network) position(v node) float32 {
	if user := n.user(v); user >= 0 {
		return n.users.Scores[user].Theta
	}
	return float32(n.run.Accounts[v].Phi)
}

// offset is a node's distance to the right of the centre.
func (n *network) offset(v node) float64 { return float64(n.position(v) - float32(n.centre)) }

// link adds an edge. Merging whenever the edges have doubled keeps memory in
// proportion to the distinct pairs, and not to the rows.
func (n *network) link(e edge) {
	if len(n.links) == cap(n.links) {
		n.merge()
		n.links = slices.Grow(n.links, max(len(n.links), 1<<20))
	}
	n.links = append(n.links, e.link())
}

// merge sorts the edges, and adds up those of a pair.
func (n *network) merge() {
	radix.Sort(n.links)
	kept := n.links[:0]
	for _, l := range n.links {
		if last := len(kept) - 1; last >= 0 && kept[last].Key() == l.Key() {
			kept[last].Value += l.Value
		} else {
			kept = append(kept, l)
		}
	}
	n.links = kept
}
