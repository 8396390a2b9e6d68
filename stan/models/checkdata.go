package models

import (
	"github.com/perch/perch/model"
)

func (c *checker) randomPoint() *Point {
	normals := func(n int, sd float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = sd * c.rng.NormFloat64()
		}
		return values
	}
	users, accounts := c.follows[0].Len(), len(c.follows[0].Accounts)
	p := &Point{Draw: model.Draw{
		Gamma: 0.4 + c.rng.Float64(), MuBeta: -2 * c.rng.Float64(), SigmaBeta: 0.5 + c.rng.Float64(),
		Dispersion: 0.5 + c.rng.Float64(),
		SigmaTheta: 1, Alpha: normals(accounts, 1), Phi: normals(accounts, 1.2),
	}, Theta: normals(users, 1.5), Beta: normals(users, 1.5)}
	if c.Family.Dimensions() == 2 {
		p.Phi2, p.Theta2 = normals(accounts, 0.8), normals(users, 1.5)
	}
	return p
}

// randomFollows gives every user a follow, and every account a follower.
func (c *checker) randomFollows(users, accounts int) *model.Follows {
	f := &model.Follows{Accounts: make([]string, accounts), Starts: []uint32{0}}
	for user := range users {
		keenness := c.rng.Float64() * min(0.5, 10/float64(accounts))
		for j := range accounts {
			if j%users == user || j == user%accounts || c.rng.Float64() < keenness {
				f.Edges = append(f.Edges, uint32(j))
				if c.Family.Counted() {
					f.Counts = append(f.Counts, 1+c.rng.Uint32N(5))
				}
			}
		}
		f.Users.AppendString("")
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
	}
	return f
}
