package follows

import (
	"context"
	"math"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/sourcegraph/conc/iter"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
)

// matrix turns the collected edges into sorted rows, and frees each part of the
// builder as soon as it is used.
func (r *reader) matrix(ctx context.Context, c columns) (*model.Follows, error) {
	users, rowOf := r.sortUsers()
	f := &model.Follows{Users: users, Accounts: c.names}
	if err := checkUnicode(f); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.dropUnfinished(c)
	debug.FreeOSMemory() // what sorting took, before the rows bring a run to its peak
	r.fillRows(f, rowOf)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return f, r.sortRows(f, c)
}

// checkUnicode covers the formats that do not pass through the text decoder.
func checkUnicode(f *model.Follows) error {
	refuse := func(id string) error {
		return fault.Inputf(
			"the id %q is not Unicode text; convert the ids to UTF-8 (in R, with iconv) and save the file again", id)
	}
	for i := range f.Users.Len() {
		if !utf8.Valid(f.Users.Bytes(i)) {
			return refuse(f.Users.At(i))
		}
	}
	for _, name := range f.Accounts {
		if !utf8.ValidString(name) {
			return refuse(name)
		}
	}
	return nil
}

// dropUnfinished drops the follows of each account whose list stops before its end.
func (b *builder) dropUnfinished(c columns) {
	if !slices.Contains(c.lists, unfinishedList) {
		return
	}
	for _, batch := range b.batches {
		for i, spelling := range batch.accounts {
			if spelling != noAccount && c.lists[c.ofSpelling[spelling]] == unfinishedList {
				batch.accounts[i] = noAccount
			}
		}
	}
}

// fillRows puts each edge in its user's row, by a counting sort. The edges still
// hold the numbers of spellings, and not columns.
func (b *builder) fillRows(f *model.Follows, rowOf []uint32) {
	iter.ForEach(b.batches, func(batch **batch) {
		for i, user := range (*batch).users {
			(*batch).users[i] = rowOf[user]
		}
	})
	// Row i's length goes in next[i+2]. The running sum then puts its start in next[i+1],
	// which filling advances to its end. That leaves next[i] as the start of row i.
	next := make([]uint32, f.Users.Len()+2)
	b.byRows(f.Users.Len(), func(batch *batch, edges []uint16) {
		for _, i := range edges {
			next[batch.users[i]+2]++
		}
	})
	for i := 1; i < len(next); i++ {
		next[i] += next[i-1]
	}
	f.Edges = make([]uint32, next[len(next)-1])
	if slices.ContainsFunc(b.batches, func(b *batch) bool { return b.counts != nil }) {
		f.Counts = ones(len(f.Edges))
	}
	b.byRows(f.Users.Len(), func(batch *batch, edges []uint16) {
		// Finding a place and filling it both miss the cache. In loops of their own, the waits overlap.
		var places [batchSize]uint32
		for e, i := range edges {
			places[e] = next[batch.users[i]+1]
			next[batch.users[i]+1]++
		}
		for e, i := range edges {
			f.Edges[places[e]] = batch.accounts[i]
			if batch.counts != nil {
				f.Counts[places[e]] = batch.counts[i]
			}
		}
	})
	f.Starts = next[:len(next)-1]
	b.batches = nil
}

// byRows gives each core its own range of rows, so that no two write to one place.
// For each batch, a core calls do with the indexes of the edges in its range.
func (b *builder) byRows(rows int, do func(batch *batch, edges []uint16)) {
	const mostCores = 4 // each reads every edge
	size := uint32(rows/min(runtime.GOMAXPROCS(0), mostCores) + 1)
	var cores sync.WaitGroup
	for first := uint32(0); int(first) < rows; first += size {
		cores.Go(func() {
			var edges [batchSize + 1]uint16
			for _, batch := range b.batches {
				n := 0
				for i, row := range batch.users {
					edges[n] = uint16(i) // overwritten unless it is in range
					if row-first < size && batch.accounts[i] != noAccount {
						n++
					}
				}
				do(batch, edges[:n])
			}
		})
	}
	cores.Wait()
}

// sortRows turns each row's spellings into columns, sorts them and merges repeats, in place.
func (r *reader) sortRows(f *model.Follows, c columns) error {
	var (
		row     model.Row // a copy, since the row is overwritten as it is read
		keys    []uint64  // the column in the high half, the index in row in the low
		from    uint32    // where the row started before merging
		kept    int       // the edges written so far
		repeats int
	)
	for user := range f.Users.Len() {
		to := f.Starts[user+1]
		whole := model.Row{Accounts: f.Edges[from:to]}
		if f.Counts != nil {
			whole.Counts = f.Counts[from:to]
		}
		copyRow(&row, whole, len(r.spellings))
		repeats += len(whole.Accounts) - len(row.Accounts)
		if f.Counts == nil && len(row.Counts) > 0 {
			f.Counts = ones(len(f.Edges))
		}
		keys = keys[:0]
		for i, spelling := range row.Accounts {
			keys = append(keys, uint64(c.ofSpelling[spelling])<<32|uint64(i))
		}
		if len(keys) > 1 {
			slices.Sort(keys)
		}
		for i, key := range keys {
			column, count := uint32(key>>32), row.Count(int(uint32(key)))
			if i == 0 || column != f.Edges[kept-1] {
				f.Edges[kept] = column
				if f.Counts != nil {
					f.Counts[kept] = count
				}
				kept++
				continue
			}
			previous, this := row.Accounts[uint32(keys[i-1])], row.Accounts[uint32(key)]
			if c.mergedByCase[column] && this != previous {
				return fault.Inputf("the accounts %s and %s differ only in case, yet one user follows both; "+
					"in an account table, give one row to merge them or two to keep them apart",
					r.spellings[previous], r.spellings[this])
			}
			if f.Counts == nil {
				f.Counts = ones(len(f.Edges))
			}
			repeats++
			f.Counts[kept-1] = addCounts(f.Counts[kept-1], count)
		}
		f.Starts[user+1] = uint32(kept)
		from = to
	}
	r.Tally.Add(model.RepeatedFollows, repeats)
	f.Edges = f.Edges[:kept]
	if f.Counts != nil {
		f.Counts = f.Counts[:kept]
	}
	return nil
}

// copyRow sets out to a row of so many spellings. A row that is longer than that must repeat
// some, and is added up on the way, so that millions of repeats take no memory.
func copyRow(out *model.Row, row model.Row, spellings int) {
	out.Accounts = out.Accounts[:0]
	out.Counts = out.Counts[:0]
	if len(row.Accounts) <= spellings {
		out.Accounts = append(out.Accounts, row.Accounts...)
		out.Counts = append(out.Counts, row.Counts...)
		return
	}
	counts := make([]uint32, spellings)
	for i, spelling := range row.Accounts {
		counts[spelling] = addCounts(counts[spelling], row.Count(i))
	}
	for spelling, count := range counts {
		if count > 0 {
			out.Accounts = append(out.Accounts, uint32(spelling))
			out.Counts = append(out.Counts, count)
		}
	}
}

// addCounts stops at the largest count.
func addCounts(a, b uint32) uint32 { return a + min(b, math.MaxUint32-a) }
