package models

import (
	"maps"
	"slices"

	"github.com/perch/perch/model"
)

// ForceGain names the data that include/force.stan multiplies the gradient by.
const ForceGain = "force_gain"

// sampleInputs is the data that any program may ask for by name.
var sampleInputs = map[string]func(*model.Follows) any{
	"n_users":      func(f *model.Follows) any { return f.Len() },
	"n_accounts":   func(f *model.Follows) any { return len(f.Accounts) },
	"n_follows":    func(f *model.Follows) any { return len(f.Edges) },
	"followed":     func(f *model.Follows) any { return fromOne(f.Edges) },
	"first_follow": func(f *model.Follows) any { return fromOne(f.Starts) },
	"followers":    func(f *model.Follows) any { return f.Followers() },
	"follows":      func(f *model.Follows) any { return byAccount(f, 1) },
	"counts":       func(f *model.Follows) any { return byAccount(f, anyCount) },

	"n_count_values": func(f *model.Follows) any { return len(frequencies(f)) },
	"count_value":    func(f *model.Follows) any { return slices.Sorted(maps.Keys(frequencies(f))) },
	"count_frequency": func(f *model.Follows) any {
		frequency := frequencies(f)
		sorted := slices.Sorted(maps.Keys(frequency))
		for i, value := range sorted {
			sorted[i] = frequency[value]
		}
		return sorted
	},

	// The published program's names: an entry for every cell, account by account.
	"J":  func(f *model.Follows) any { return f.Len() },
	"K":  func(f *model.Follows) any { return len(f.Accounts) },
	"N":  func(f *model.Follows) any { return f.Len() * len(f.Accounts) },
	"jj": func(f *model.Follows) any { return eachCell(f, func(user, _ int) int { return user + 1 }) },
	"kk": func(f *model.Follows) any { return eachCell(f, func(_, account int) int { return account + 1 }) },
	"y":  func(f *model.Follows) any { return slices.Concat(byAccount(f, anyCount)...) },
}

const anyCount = 1<<31 - 1

func fromOne(indexes []uint32) []int {
	out := make([]int, len(indexes))
	for i, index := range indexes {
		out[i] = int(index) + 1
	}
	return out
}

// byAccount returns the dense matrix of counts, each at most limit, with a row
// for each account.
func byAccount(f *model.Follows, limit int) [][]int {
	rows := make([][]int, len(f.Accounts))
	for j := range rows {
		rows[j] = make([]int, f.Len())
	}
	for user := range f.Len() {
		row := f.Row(user)
		for i, j := range row.Accounts {
			rows[j][user] = min(int(row.Count(i)), limit)
		}
	}
	return rows
}

func eachCell(f *model.Follows, value func(user, account int) int) []int {
	out := make([]int, 0, f.Len()*len(f.Accounts))
	for account := range f.Accounts {
		for user := range f.Len() {
			out = append(out, value(user, account))
		}
	}
	return out
}

func frequencies(f *model.Follows) map[int]int {
	frequency, all := map[int]int{}, model.Row{Accounts: f.Edges, Counts: f.Counts}
	for i := range all.Accounts {
		frequency[int(all.Count(i))]++
	}
	return frequency
}
