package models

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/perch/perch/internal/fault"
	"github.com/perch/perch/model"
	"github.com/perch/perch/model/distance/grid"
	"github.com/perch/perch/stan"
)

const (
	// checkPoints is how many values of the shared parameters are tried.
	checkPoints = 3
	// A joint density agrees to rounding, and a marginal one to its grid's error.
	jointTolerance, marginalTolerance = 1e-5, 5e-3
)

// programsFault tells Stan's objections to a program from a full disk or a crash.
var programsFault = regexp.MustCompile(`Exception|Initialization .*failed`)

// checker compares a compiled program with stage two on two tiny sets of follows.
// It takes differences in which the priors on accounts cancel.
type checker struct {
	*Variant
	dir     string
	rng     *rand.Rand
	follows [2]*model.Follows
}

// Check returns "" if the compiled program gives users the density that stage two
// does, and otherwise says how it differs.
func (v *Variant) Check(ctx context.Context) (mismatch string, err error) {
	c := &checker{Variant: v, rng: rand.New(rand.NewPCG(1, 1))}
	c.dir, err = os.MkdirTemp("", "perch-check-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.dir)) }()
	users := 17 // tells the users' parameters from the accounts' by their number
	if v.accounts == users {
		users = 19
	}
	for i := range c.follows {
		c.follows[i] = c.randomFollows(users, v.accounts)
	}
	check := c.checkJoint
	if v.Marginal() {
		check = c.checkMarginal
	}
	mismatch, err = check(ctx)
	if err != nil && programsFault.MatchString(err.Error()) {
		err = fault.Inputf("%s does not run on a test data set; check its data's sizes and bounds: %w", v.Name, err)
	}
	return mismatch, err
}

// checkMarginal compares the change in density from one set of follows to the
// other. That change may differ from stage two's only by a constant.
func (c *checker) checkMarginal(ctx context.Context) (string, error) {
	var gaps []float64
	for range checkPoints {
		wanted := c.randomPoint()
		table, err := c.complete(ctx, wanted.Draw, wanted.Values())
		if err != nil {
			return "", err
		}
		draw, gap := c.DrawAt(table, 0), 0.0
		for i, sign := range []float64{1, -1} {
			density, err := c.logDensity(ctx, c.follows[i], draw, table)
			if err != nil {
				return "", err
			}
			gap += sign * (density - model.LogLikelihood(c.Family, c.follows[i], draw))
		}
		gaps = append(gaps, gap)
	}
	if spread := floats.Max(gaps) - floats.Min(gaps); !(spread <= marginalTolerance) {
		return c.describe("its likelihood, or its prior on theta or beta,", spread), nil
	}
	return "", nil
}

// checkJoint compares the change in density when only the users' parameters move.
// A gap that is the same for both sets of follows is none of the follows' doing.
func (c *checker) checkJoint(ctx context.Context) (string, error) {
	var worst, worstOfFollows float64
	for range checkPoints {
		ends, err := c.twoPoints(ctx)
		if err != nil {
			return "", err
		}
		var gaps [2]float64
		for i, follows := range c.follows {
			for end, sign := range []float64{1, -1} {
				density, err := c.unexplained(ctx, follows, ends[end])
				if err != nil {
					return "", err
				}
				gaps[i] += sign * density
			}
		}
		worst = max(worst, math.Abs(gaps[0]), math.Abs(gaps[1]))
		worstOfFollows = max(worstOfFollows, math.Abs(gaps[0]-gaps[1]))
	}
	switch {
	case !(worstOfFollows <= jointTolerance):
		return c.describe("its likelihood", worstOfFollows), nil
	case !(worst <= jointTolerance):
		return c.describe("its prior on theta or beta", worst), nil
	}
	return "", nil
}

// unexplained returns a joint program's log density at a point, less stage two's and less
// log_pin, which is no part of the model.
func (c *checker) unexplained(ctx context.Context, follows *model.Follows, at *stan.Table) (float64, error) {
	call, err := c.call(follows, model.Draw{})
	if err != nil {
		return 0, err
	}
	parameters := at.Values(0, c.Parameters.Names())
	density, err := call.LogDensity(ctx, parameters)
	if err != nil {
		return 0, err
	}
	derived, err := call.Complete(ctx, parameters)
	if err != nil {
		return 0, err
	}
	p := c.pointAt(derived, 0)
	for user := range follows.Len() {
		density -= c.Family.LogJoint(&p.Draw, follows.Row(user), p.User(user), p.Beta[user])
	}
	return density - floats.Sum(derived.Column("log_pin")), nil
}

// twoPoints returns two outputs that differ only in the users' parameters.
func (c *checker) twoPoints(ctx context.Context) (ends [2]*stan.Table, err error) {
	for i := range ends {
		ends[i], err = c.complete(ctx, model.Draw{}, c.randomPoint().Values())
		if err != nil {
			return ends, err
		}
	}
	ofUsers := slices.DeleteFunc(c.Parameters.Names(), func(name string) bool {
		size := len(ends[0].At(0, name))
		return size == len(c.follows[0].Accounts) || size%c.follows[0].Len() != 0
	})
	mixed := ends[0].Values(0, c.Parameters.Names())
	maps.Copy(mixed, ends[1].Values(0, ofUsers))
	ends[1], err = c.complete(ctx, model.Draw{}, mixed)
	return ends, err
}

func (c *checker) describe(what string, gap float64) string {
	return fmt.Sprintf("%s is not that of the family %s (the log density is off by %.3g on a test data set). "+
		"Stage two takes theta ~ normal(0, 1), beta ~ normal(mu_beta, sigma_beta) and %s, "+
		"with eta = alpha + beta - gamma * (theta - phi)^2", what, c.Family.Name(), gap, c.Family.Statement())
}

// call writes the data of some follows. A marginal program's grid is fitted to near.
func (c *checker) call(follows *model.Follows, near model.Draw) (stan.Call, error) {
	var g *grid.Grid
	if c.Marginal() {
		g = grid.Plan(follows, near, grid.Margins{Shift: 0.5, Sharpening: 1.5})
	}
	call := stan.Call{Model: c.Model, Dir: c.dir, Name: "check", Data: "data.json", Seed: c.rng.Uint32()}
	return call, c.Data(follows, g).Write(filepath.Join(c.dir, call.Data))
}

// complete has the program fill in the parameters that given lacks. Values that
// a program's own bounds refuse are left to it as well.
func (c *checker) complete(ctx context.Context, near model.Draw, given stan.Values) (*stan.Table, error) {
	call, err := c.call(c.follows[0], near)
	if err != nil {
		return nil, err
	}
	table, err := call.Complete(ctx, given)
	if err != nil {
		table, err = call.Complete(ctx, stan.Values{})
	}
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for _, name := range append(c.axes("phi"), "alpha") {
		sizes[name] = len(c.follows[0].Accounts)
	}
	if !c.Marginal() {
		for _, name := range c.axes("theta") {
			sizes[name] = c.follows[0].Len()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if got := len(table.At(0, name)); got != sizes[name] {
			return nil, fault.Inputf("%s gives %s %d elements where perch needs %d; "+
				"alpha and phi are the accounts' (K), and theta and beta the users' (J)",
				c.Name, name, got, sizes[name])
		}
	}
	return table, nil
}

func (c *checker) logDensity(
	ctx context.Context, follows *model.Follows, near model.Draw, at *stan.Table,
) (float64, error) {
	call, err := c.call(follows, near)
	if err != nil {
		return 0, err
	}
	return call.LogDensity(ctx, at.Values(0, c.Parameters.Names()))
}
