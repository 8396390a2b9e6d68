package echo

import (
	"context"
	"slices"
	"strconv"

	"github.com/perch/perch/analyze/finding"
	"github.com/perch/perch/io/table"
	"github.com/perch/perch/model"
)

// gephi returns the node and edge tables, under the column names that Gephi imports.
func (n *network) gephi(ctx context.Context) []finding.Export {
	n.merge()
	return []finding.Export{{
		Name: "nodes",
		Columns: slices.Concat(finding.Texts("Id", "Label", "kind", "party", "side"), finding.Reals("position"),
			finding.Texts("placed")),
		Fill: func(w table.Writer) error { return n.writeNodes(ctx, w) },
	}, {
		Name:    "edges",
		Columns: slices.Concat(finding.Texts("Source", "Target", "Type"), finding.Counts("Weight")),
		Fill:    func(w table.Writer) error { return n.writeEdges(ctx, w) },
	}}
}

func (n *network) writeNodes(ctx context.Context, w table.Writer) error {
	linked := make([]bool, len(n.run.Accounts)+len(n.users.Scores))
	for _, l := range n.links {
		e := edgeOf(l)
		linked[e.from] = true
		linked[e.to] = true
	}
	for v := range node(len(linked)) {
		if !linked[v] {
			continue
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		var account model.AccountEstimate
		label, kind := "", "user" // no label, so that a drawing names no private person
		if n.user(v) < 0 {
			account, kind = n.run.Accounts[v], "account"
			if n.run.IsPublic(account) {
				label = account.Account
			}
		}
		n.writeName(w, v)
		for _, cell := range []string{label, kind, account.Party, sideNames[sideOf(n.offset(v))]} {
			w.String(cell)
		}
		w.Number(float64(n.position(v)))
		w.String(strconv.FormatBool(account.IsPlaced()))
	}
	return nil
}

func (n *network) writeEdges(ctx context.Context, w table.Writer) error {
	for group := range slices.Chunk(n.links, model.PrefetchGroup) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		n.prefetchAuthors(group)
		for _, l := range group {
			e := edgeOf(l)
			n.writeName(w, e.from)
			n.writeName(w, e.to)
			w.String("Directed")
			w.Number(e.count)
		}
	}
	return nil
}

// prefetchAuthors makes it fast to name the authors, who unlike the retweeters are in no order.
func (n *network) prefetchAuthors(links []link) {
	users := make([]int, 0, model.PrefetchGroup)
	for _, l := range links {
		if user := n.user(edgeOf(l).to); user >= 0 {
			users = append(users, user)
		}
	}
	n.users.IDs.Prefetch(users)
}

func (n *network) writeName(w table.Writer, v node) {
	if user := n.user(v); user >= 0 {
		w.Text(n.users.IDs.Bytes(user))
	} else {
		w.String(n.run.Accounts[v].Account)
	}
}
