package model

import (
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
)

func (f *Follows) appendRow(row Row) {
	f.Edges = append(f.Edges, row.Accounts...)
	f.Counts = append(f.Counts, row.Counts...)
	f.Starts = append(f.Starts, uint32(len(f.Edges)))
}

func TestRowsAreRewrittenAlikeOnAnyNumberOfCores(t *testing.T) {
	names, reversed := []string{"a", "b", "c", "d"}, []string{"d", "c", "a"}
	all, want := &Follows{Accounts: names, Starts: []uint32{0}}, &Follows{Accounts: reversed, Starts: []uint32{0}}
	rng := rand.New(rand.NewPCG(1, 1))
	for user := range 20_000 {
		var row, kept Row
		for j, name := range names {
			if rng.IntN(2) == 0 {
				continue
			}
			count := 1 + rng.Uint32N(9)
			row.Accounts = append(row.Accounts, uint32(j))
			row.Counts = append(row.Counts, count)
			if column := slices.Index(reversed, name); column >= 0 && user%3 > 0 {
				kept.Accounts = slices.Insert(kept.Accounts, 0, uint32(column))
				kept.Counts = slices.Insert(kept.Counts, 0, count)
			}
		}
		all.appendRow(row)
		want.appendRow(kept)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, cores := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(cores)
		got := all.Filter(func(user, _ int) bool { return user%3 > 0 }).SelectAccounts(reversed)
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%d cores give another matrix", cores)
		}
	}
}
