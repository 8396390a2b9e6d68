package model

import (
	"cmp"
	"slices"
)

// Follows is a sparse user × account matrix in compressed rows.
type Follows struct {
	Users    IDs
	Accounts []string
	// User i's follows are Edges[Starts[i]:Starts[i+1]].
	Starts []uint32
	// Edges holds indexes into Accounts, ascending within a user.
	Edges []uint32
	// Counts holds how often each edge occurred. It is nil if all did once.
	Counts []uint32
}

// Len returns the number of users.
func (f *Follows) Len() int { return len(f.Starts) - 1 }

// Of returns the accounts that a user follows. The caller must not change them.
func (f *Follows) Of(user int) []uint32 { return f.Edges[f.Starts[user]:f.Starts[user+1]] }

// Row is one user's follows. The caller must not change it.
type Row struct {
	// Counts is nil if all are 1.
	Accounts, Counts []uint32
}

// Count returns how often the user picked Accounts[i].
func (r Row) Count(i int) uint32 {
	if r.Counts == nil {
		return 1
	}
	return r.Counts[i]
}

// Total returns the sum of the counts.
func (r Row) Total() (total float64) {
	for i := range r.Accounts {
		total += float64(r.Count(i))
	}
	return total
}

// Compare orders rows by their length, their accounts, then their counts.
func (r Row) Compare(other Row) int {
	if order := len(r.Accounts) - len(other.Accounts); order != 0 {
		return order
	}
	return cmp.Or(slices.Compare(r.Accounts, other.Accounts), slices.Compare(r.Counts, other.Counts))
}

// Row returns a user's follows with their counts.
func (f *Follows) Row(user int) Row {
	row := Row{Accounts: f.Of(user)}
	if f.Counts != nil {
		row.Counts = f.Counts[f.Starts[user]:f.Starts[user+1]]
	}
	return row
}

// For returns the matrix as a family sees it: without counts, unless they matter.
func (f *Follows) For(family Family) *Follows {
	if family.Counted() {
		return f
	}
	once := *f
	once.Counts = nil
	return &once
}

// Degree returns the number of accounts that a user follows.
func (f *Follows) Degree(user int) int { return int(f.Starts[user+1] - f.Starts[user]) }

// Following returns the number of users who follow something.
func (f *Follows) Following() int { return f.FollowingFirst(len(f.Accounts)) }

// FollowingFirst returns the number of users who follow one of the first n accounts.
func (f *Follows) FollowingFirst(n int) (users int) {
	for user := range f.Len() {
		if row := f.Of(user); len(row) > 0 && int(row[0]) < n {
			users++
		}
	}
	return users
}

// Followers returns each account's number of followers.
func (f *Follows) Followers() []int {
	followers := make([]int, len(f.Accounts))
	for _, account := range f.Edges {
		followers[account]++
	}
	return followers
}

// Weights is Followers as weights for the accounts.
func (f *Follows) Weights() []float64 {
	weights := make([]float64, len(f.Accounts))
	for j, followers := range f.Followers() {
		weights[j] = float64(followers)
	}
	return weights
}

// ByPattern returns the users who follow something, sorted by whom they follow.
func (f *Follows) ByPattern() (users []int) {
	for user := range f.Len() {
		if f.Degree(user) > 0 {
			users = append(users, user)
		}
	}
	slices.SortStableFunc(users, func(a, b int) int { return f.Row(a).Compare(f.Row(b)) })
	return users
}

// SelectUsers returns the rows of the given users, in that order.
func (f *Follows) SelectUsers(users []int) *Follows {
	out := &Follows{Accounts: f.Accounts, Starts: make([]uint32, 1, len(users)+1)}
	for _, user := range users {
		out.Users.Append(f.Users.Bytes(user))
		out.Edges = append(out.Edges, f.Of(user)...)
		out.Counts = append(out.Counts, f.Row(user).Counts...)
		out.Starts = append(out.Starts, uint32(len(out.Edges)))
	}
	return out
}

// Filter returns the matrix with just the follows that keep accepts, given the user and
// the place in their row. Every user is kept. keep is called from several goroutines.
func (f *Follows) Filter(keep func(user, i int) bool) *Follows {
	return f.rewrite(f.Accounts, func(user int, out *rowWriter) {
		row := f.Row(user)
		for i, j := range row.Accounts {
			if keep(user, i) {
				out.add(j, row.Count(i))
			}
		}
	})
}

// SelectAccounts returns the matrix whose columns are the named accounts, in
// that order. An account that f lacks has no followers. Every user is kept.
func (f *Follows) SelectAccounts(names []string) *Follows {
	if slices.Equal(names, f.Accounts) {
		return f
	}
	return f.moveColumns(Positions(f.Accounts, names), names)
}

// MergeTwins returns the matrix in which a follow of a twin is one of the other account.
// The twins keep their columns, empty. Of two counts, the larger stays.
func (f *Follows) MergeTwins(twins []Twin) *Follows {
	if len(twins) == 0 {
		return f
	}
	targets, names := slices.Clone(f.Accounts), f.Accounts
	for _, twin := range twins {
		if j := slices.Index(f.Accounts, twin.Name); j >= 0 {
			targets[j] = twin.Of
		}
		if !slices.Contains(names, twin.Of) {
			names = append(slices.Clip(names), twin.Of)
		}
	}
	return f.moveColumns(Positions(targets, names), names)
}

// moveColumns moves each account j to column[j] of a matrix with the given names, or
// drops it if that is −1.
func (f *Follows) moveColumns(column []int, names []string) *Follows {
	return f.rewrite(names, func(user int, out *rowWriter) {
		row := f.Row(user)
		cells := out.cells[:0] // the new column in the high half, and the count in the low
		for i, old := range row.Accounts {
			if j := column[old]; j >= 0 {
				cells = append(cells, uint64(j)<<32|uint64(row.Count(i)))
			}
		}
		if len(cells) > 1 {
			slices.Sort(cells)
		}
		for i, cell := range cells {
			if i+1 == len(cells) || cells[i+1]>>32 != cell>>32 {
				out.add(uint32(cell>>32), uint32(cell))
			}
		}
		out.cells = cells
	})
}

// Positions returns where each name stands in list, or −1 if it is not there.
func Positions(names, list []string) []int {
	next := make(map[string]int, len(list))
	for i, name := range list {
		next[name] = i + 1
	}
	positions := make([]int, len(names))
	for i, name := range names {
		positions[i] = next[name] - 1
	}
	return positions
}

// Pieces labels each account with the connected piece of the follow graph that
// it lies in. Labels count from 0 in order of first appearance.
func (f *Follows) Pieces() (piece []int, pieces int) {
	parent := make([]uint32, len(f.Accounts))
	for j := range parent {
		parent[j] = uint32(j)
	}
	root := func(j uint32) uint32 {
		for parent[j] != j {
			parent[j] = parent[parent[j]]
			j = parent[j]
		}
		return j
	}
	for user := range f.Len() {
		row := f.Of(user)
		for i := 1; i < len(row); i++ {
			a, b := root(row[0]), root(row[i])
			parent[max(a, b)] = min(a, b)
		}
	}
	piece = make([]int, len(parent))
	for j := range piece {
		if r := int(root(uint32(j))); r < j {
			piece[j] = piece[r]
		} else {
			piece[j] = pieces
			pieces++
		}
	}
	return piece, pieces
}
