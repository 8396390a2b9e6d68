package model

import (
	"runtime"
	"sync"
)

// rewrite returns a matrix of the same users and the given accounts, in which each row is what
// write makes of it. No row may grow. So each core can write its users' rows from where the
// first of them used to start, and the gaps are closed afterwards.
func (f *Follows) rewrite(accounts []string, write func(user int, out *rowWriter)) *Follows {
	const fewestUsers = 1 << 12 // that are worth a goroutine
	out := &Follows{
		Users: f.Users, Accounts: accounts, Starts: make([]uint32, len(f.Starts)), Edges: make([]uint32, len(f.Edges)),
	}
	if f.Counts != nil {
		out.Counts = make([]uint32, len(f.Counts))
	}
	share := max(f.Len()/runtime.GOMAXPROCS(0)+1, fewestUsers)
	var cores sync.WaitGroup
	for first := 0; first < f.Len(); first += share {
		cores.Go(func() {
			w := rowWriter{matrix: out, next: f.Starts[first]}
			for user := first; user < min(first+share, f.Len()); user++ {
				write(user, &w)
				out.Starts[user+1] = w.next
			}
		})
	}
	cores.Wait()
	for first := share; first < f.Len(); first += share {
		out.closeGap(first, min(first+share, f.Len()), f.Starts[first])
	}
	out.Edges = out.Edges[:out.Starts[f.Len()]]
	if out.Counts != nil {
		out.Counts = out.Counts[:len(out.Edges)]
	}
	return out
}

// closeGap moves the rows of the users from first up to end, which were written at start, to
// follow the row before them.
func (f *Follows) closeGap(first, end int, start uint32) {
	copy(f.Edges[f.Starts[first]:], f.Edges[start:f.Starts[end]])
	if f.Counts != nil {
		copy(f.Counts[f.Starts[first]:], f.Counts[start:f.Starts[end]])
	}
	gap := start - f.Starts[first]
	for user := first; user < end; user++ {
		f.Starts[user+1] -= gap
	}
}

// rowWriter is one core's place in a matrix.
type rowWriter struct {
	matrix *Follows
	next   uint32
	// cells is scratch space, which is kept from row to row.
	cells []uint64
}

func (w *rowWriter) add(account, count uint32) {
	w.matrix.Edges[w.next] = account
	if w.matrix.Counts != nil {
		w.matrix.Counts[w.next] = count
	}
	w.next++
}
