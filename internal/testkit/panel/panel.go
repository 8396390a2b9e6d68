// Package panel simulates users who have covariates, to test the analyses that relate θ to them.
package panel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/model"
	"github.com/perch/perch/model/simulate"
)

// Population describes people in two groups, a and b, who have ages.
type Population struct {
	// Population gives the accounts, by its seed, and the shapes of interest and position.
	simulate.Population
	// Gap and Keenness are what being in b adds to θ and to β.
	Gap, Keenness float64
	// Slope is what an sd of age adds to θ.
	Slope float64
	// Persistent people draw their interest again until they follow something. So who is seen
	// does not depend on θ, and groups that differ only in interest have a gap of exactly 0.
	Persistent bool
}

// Panel is a sample of those who follow something.
type Panel struct {
	*simulate.World
	// InB is 1 for a user in b, and otherwise 0.
	InB, Age []float64
}

// Draw returns so many users, on the scale of their own mean and sd. The accounts do not depend
// on the seed.
func (p Population) Draw(users int, seed uint64) Panel {
	const meanAge, ageSD = 45, 12
	p.Users = 0 // the world is to hold only its accounts
	panel, rng := Panel{World: simulate.New(p.Population)}, rand.New(rand.NewPCG(seed, 7))
	f := panel.Follows
	for f.Len() < users {
		inB, age := float64(rng.IntN(2)), rng.NormFloat64()
		theta := p.Gap*(inB-0.5) + p.Slope*age + p.residual(rng)
		seen := p.follow(panel.World, theta, inB, rng)
		for p.Persistent && !seen {
			seen = p.follow(panel.World, theta, inB, rng)
		}
		if !seen {
			continue
		}
		f.Users.AppendString(fmt.Sprintf("u%08d", f.Len()))
		f.Starts = append(f.Starts, uint32(len(f.Edges)))
		panel.Theta = append(panel.Theta, theta)
		panel.InB = append(panel.InB, inB)
		panel.Age = append(panel.Age, math.Round(meanAge+ageSD*age))
	}
	panel.Standardise()
	return panel
}

func (p Population) residual(rng *rand.Rand) float64 {
	camp := float64(2*rng.IntN(2) - 1)
	z := camp*p.Polarisation + math.Sqrt(1-p.Polarisation*p.Polarisation)*rng.NormFloat64()
	return z * math.Sqrt(1-p.Gap*p.Gap/4-p.Slope*p.Slope)
}

// follow draws somebody's interest and follows, and reports whether they have any.
func (p Population) follow(w *simulate.World, theta, inB float64, rng *rand.Rand) bool {
	interest := rng.NormFloat64()
	if p.InterestShape == simulate.PowerLawInterest {
		interest = rng.ExpFloat64() - 1
	}
	before := len(w.Follows.Edges)
	position := model.Position{X: theta}
	if p.InPlane {
		position.Y = rng.NormFloat64()
	}
	w.Family.Simulate(w.Follows, &w.Truth, position, w.Truth.MuBeta+p.Keenness*(inB-0.5)+p.InterestSD*interest, rng)
	seen := len(w.Follows.Edges) > before
	if seen && p.InPlane {
		w.Theta2 = append(w.Theta2, position.Y)
	}
	return seen
}

// Fit returns a fit of the panel's accounts with the given draws.
func (p Panel) Fit(draws ...model.Draw) *model.Fit {
	fit := &model.Fit{Family: p.Family, Draws: draws}
	for _, name := range p.Follows.Accounts {
		fit.Accounts = append(fit.Accounts, model.Account{Name: name})
	}
	return fit
}

// Table returns the covariates as the text of a CSV.
func (p Panel) Table() string {
	var text strings.Builder
	text.WriteString("user,group,age\n")
	for i, inB := range p.InB {
		fmt.Fprintf(&text, "%s,%c,%g\n", p.Follows.Users.Bytes(i), 'a'+rune(inB), p.Age[i])
	}
	return text.String()
}

// Gap returns the mean θ of b less that of a.
func (p Panel) Gap() float64 {
	_, gap := stat.LinearRegression(p.InB, p.Theta, nil, false)
	return gap
}

// Regress returns the least-squares coefficients of y on a constant, InB and Age.
func (p Panel) Regress(y []float64) []float64 {
	x := mat.NewDense(len(y), 3, nil)
	for i := range y {
		x.SetRow(i, []float64{1, p.InB[i], p.Age[i]})
	}
	var coefficients mat.VecDense
	if err := coefficients.SolveVec(x, mat.NewVecDense(len(y), y)); err != nil {
		panic("panel: " + err.Error())
	}
	return coefficients.RawVector().Data
}

// Singles returns the share of the users who follow one account.
func (p Panel) Singles() float64 {
	singles := 0
	for user := range p.Follows.Len() {
		if p.Follows.Degree(user) == 1 {
			singles++
		}
	}
	return float64(singles) / float64(p.Follows.Len())
}
