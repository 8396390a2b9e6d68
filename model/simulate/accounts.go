package simulate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/plane"
)

// party is a cluster of accounts.
type party struct {
	name   string
	centre model.Position
	side   model.Side
}

// parties holds the two of a line, and the two that the plane adds above and below them.
var parties = []party{
	{"D", model.Position{X: -1}, model.Left},
	{"R", model.Position{X: 1}, model.Right},
	{"P", model.Position{X: 0.3, Y: 1.4}, model.Unknown},
	{"L", model.Position{X: -0.2, Y: -0.7}, model.Unknown},
}

// drawAccounts deals the accounts out to the parties, from the most popular down.
func (p Population) drawAccounts(rng *rand.Rand) []model.AccountEstimate {
	const partySD = 0.45
	accounts := make([]model.AccountEstimate, p.Accounts)
	for j := range accounts {
		accounts[j].Alpha = cmp.Or(p.PopularitySD, 1) * rng.NormFloat64()
	}
	slices.SortFunc(accounts, byPopularity)
	among := parties[:2]
	if p.InPlane {
		among = parties
	}
	var sides model.Anchors
	for j := range accounts {
		a, own := &accounts[j], among[j%len(among)]
		a.Account, a.Party = fmt.Sprintf("account%0*d", len(strconv.Itoa(p.Accounts)), j+1), own.name
		a.Phi = own.centre.X + partySD*rng.NormFloat64()
		if p.InPlane {
			a.Phi2 = own.centre.Y + partySD*rng.NormFloat64()
		}
		sides = append(sides, own.side)
	}
	if p.InPlane {
		turn(accounts, sides)
	}
	return accounts
}

// turn lays the accounts in the plane as a fit with these anchors would.
func turn(accounts []model.AccountEstimate, sides model.Anchors) {
	draw := model.Draw{Gamma: 1, Alpha: make([]float64, len(accounts))}
	for _, a := range accounts {
		draw.Phi, draw.Phi2 = append(draw.Phi, a.Phi), append(draw.Phi2, a.Phi2)
	}
	draw = plane.Turn([]model.Draw{draw}, model.PlaneAnchors{First: sides})[0]
	for j := range accounts {
		accounts[j].Phi, accounts[j].Phi2 = draw.Phi[j], draw.Phi2[j]
	}
}
