package perch

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/perch/perch/mh"
	"github.com/perch/perch/model"
)

type (
	// Method is a way to estimate a user's posterior.
	Method = mh.Method
	// InterestPrior is a prior on users' political interest.
	InterestPrior = model.InterestPrior
)

// The choices of a job's stage2.method and stage2.interest_prior. Each first is the default.
const (
	Metropolis = mh.Metropolis
	Quadrature = mh.Quadrature
	RandomWalk = mh.RandomWalk

	WideInterest     = model.WideInterest
	StageOneInterest = model.StageOneInterest
)

// An Option changes how a fit scores users. The defaults are a job's.
type Option func(*options)

type options struct {
	mh.Settings
	accountTable, encoding string
	enforce                bool
	userDraws              int
}

// WithMethod sets stage2.method.
func WithMethod(method Method) Option { return func(o *options) { o.Method = method } }

// WithInterestPrior sets stage2.interest_prior.
func WithInterestPrior(prior InterestPrior) Option {
	return func(o *options) { o.InterestPrior = prior }
}

// WithDraws sets stage2.draws, the number of the fit's draws to average over.
func WithDraws(n int) Option { return func(o *options) { o.Draws = n } }

// WithUserDraws sets output.draws, the number of draws of θ that [Fit.Draw] returns. Here
// its default is 20.
func WithUserDraws(n int) Option { return func(o *options) { o.userDraws = n } }

// WithSeed sets the seed of the samplers.
func WithSeed(seed uint32) Option { return func(o *options) { o.Seed = uint64(seed) } }

// WithWorkers sets how many cores a call may use. It changes no score.
func WithWorkers(n int) Option { return func(o *options) { o.Workers = n } }

// WithAccountTable lets accounts be named by the other handles and ids of an account
// table. The encoding is "" for UTF-8.
func WithAccountTable(path, encoding string) Option {
	return func(o *options) { o.accountTable, o.encoding = path, encoding }
}

// WithEnforce sets stage1.enforce. With false, a fit that did not converge is opened.
func WithEnforce(enforce bool) Option { return func(o *options) { o.enforce = enforce } }

func newOptions(changes []Option) (options, error) {
	o := options{Settings: mh.DefaultSettings, enforce: true, userDraws: 20}
	o.Workers = runtime.GOMAXPROCS(0)
	for _, change := range changes {
		change(&o)
	}
	switch {
	case !slices.Contains([]Method{Metropolis, Quadrature, RandomWalk}, o.Method):
		return o, fmt.Errorf("perch: unknown method %q", o.Method)
	case o.InterestPrior != WideInterest && o.InterestPrior != StageOneInterest:
		return o, fmt.Errorf("perch: unknown prior on interest %q", o.InterestPrior)
	case o.Draws < 1 || o.Workers < 1:
		return o, fmt.Errorf("perch: %d draws and %d workers; each must be at least 1", o.Draws, o.Workers)
	case o.userDraws < 0 || o.userDraws > mh.MostUserDraws:
		return o, fmt.Errorf("perch: %d draws for each user; it must be from 0 to %d", o.userDraws, mh.MostUserDraws)
	}
	return o, nil
}
