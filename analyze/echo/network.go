package echo

import (
	"cmp"
	"math"
	"slices"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/analyze/results"
	"github.com/perch/perch/io/table"
)

// node numbers the run's accounts, then its users.
type node uint32

type edge struct {
	from, to node
	count    float64
}

// network is who retweeted whom. Someone who is both a fitted account and a user
// is the account, whose position rests on far more follows.
type network struct {
	run    *results.Run
	users  *results.Users
	centre float64
	edges  []edge
	// merged is the number of edges that the last merge left.
	merged int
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
	return node(len(n.run.Accounts) + user), outcome
}

// user returns a node's index among the users, which is negative for an account.
func (n *network) user(v node) int { return int(v) - len(n.run.Accounts) }

// position is in the users' single precision, so that a tie with the centre is one.
func (n *network) position(v node) float32 {
	if user := n.user(v); user >= 0 {
		return n.users.Scores[user].Theta
	}
	return float32(n.run.Accounts[v].Phi)
}

func (n *network) offset(v node) float64 { return float64(n.position(v) - float32(n.centre)) }

func (n *network) name(v node) string {
	if user := n.user(v); user >= 0 {
		return n.users.IDs.At(user)
	}
	return n.run.Accounts[v].Account
}

// link keeps memory in step with the distinct pairs, and not with the rows.
func (n *network) link(e edge) {
	if n.edges = append(n.edges, e); len(n.edges) > 2*n.merged+1<<20 {
		n.merge()
	}
}

// merge sorts the edges, and adds up those of a pair.
func (n *network) merge() {
	pair := func(e edge) uint64 { return uint64(e.from)<<32 | uint64(e.to) }
	slices.SortFunc(n.edges, func(a, b edge) int { return cmp.Compare(pair(a), pair(b)) })
	kept := n.edges[:0]
	for _, e := range n.edges {
		if last := len(kept) - 1; last >= 0 && pair(kept[last]) == pair(e) {
			kept[last].count += e.count
		} else {
			kept = append(kept, e)
		}
	}
	n.edges, n.merged = kept, len(kept)
}

// gephi returns the node and edge tables, under the column names that Gephi imports.
func (n *network) gephi() []finding.Export {
	n.merge()
	return []finding.Export{
		{Name: "nodes", Columns: slices.Concat(finding.Texts("Id", "Label", "kind", "party", "side"), finding.Reals("position")), Fill: n.writeNodes},
		{Name: "edges", Columns: slices.Concat(finding.Texts("Source", "Target", "Type"), finding.Counts("Weight")), Fill: func(w table.Writer) error {
			for _, e := range n.edges {
				w.String(n.name(e.from))
				w.String(n.name(e.to))
				w.String("Directed")
				w.Number(e.count)
			}
			return nil
		}},
	}
}

func (n *network) writeNodes(w table.Writer) error {
	linked := make([]bool, len(n.run.Accounts)+len(n.users.Scores))
	for _, e := range n.edges {
		linked[e.from], linked[e.to] = true, true
	}
	for v := range node(len(linked)) {
		if !linked[v] {
			continue
		}
		label, kind, party := "", "user", "" // so that a drawing names no private person
		if n.user(v) < 0 {
			label, kind, party = n.name(v), "account", n.run.Accounts[v].Party
		}
		for _, cell := range []string{n.name(v), label, kind, party, sideNames[sideOf(n.offset(v))]} {
			w.String(cell)
		}
		w.Number(float64(n.position(v)))
	}
	return nil
}

var sideNames = [2]string{left: "left", right: "right"}
