package models

import (
	"github.com/perch/perch/internal/grid"
	"github.com/perch/perch/model"
	"github.com/perch/perch/stan"
)

// sampleInputs is the data that any program may ask for by name.
var sampleInputs = map[string]func(*model.Follows) any{
	"n_users":      func(f *model.Follows) any { return f.Users.Len() },
	"n_accounts":   func(f *model.Follows) any { return len(f.Accounts) },
	"n_follows":    func(f *model.Follows) any { return len(f.Edges) },
	"followed":     func(f *model.Follows) any { return fromOne(f.Edges) },
	"first_follow": func(f *model.Follows) any { return fromOne(f.Starts) },
	"followers":    func(f *model.Follows) any { return f.Followers() },
	"follows":      func(f *model.Follows) any { return byAccount(f) },
}

// Inputs returns the data that a program declares. g is nil unless it is marginal.
func Inputs(p *stan.Program, sample *model.Follows, g *grid.Grid) stan.Values {
	var onGrid stan.Values
	if g != nil {
		sample, onGrid = sample.SelectUsers(g.Users), gridInputs(g)
	}
	values := stan.Values{}
	for name := range p.Inputs {
		if value, ok := onGrid[name]; ok {
			values[name] = value
		} else if supply, ok := sampleInputs[name]; ok {
			values[name] = supply(sample)
		}
	}
	return values
}

func fromOne(indexes []uint32) []int {
	out := make([]int, len(indexes))
	for i, index := range indexes {
		out[i] = int(index) + 1
	}
	return out
}

// byAccount returns the dense 0/1 matrix with a row for each account.
func byAccount(f *model.Follows) [][]int {
	rows := make([][]int, len(f.Accounts))
	for j := range rows {
		rows[j] = make([]int, f.Users.Len())
	}
	for i := range f.Users.Len() {
		for _, j := range f.Of(i) {
			rows[j][i] = 1
		}
	}
	return rows
}
