package model

import "slices"

// The central interval that every _lo and _hi column bounds.
const (
	LowerTail = 0.025
	UpperTail = 0.975
)

// Score summarises one user's posterior. A number that could not be estimated
// is NaN. Single precision halves the memory of tens of millions of scores and
// still holds more digits than they have.
type Score struct {
	Theta, ThetaSD, ThetaLo, ThetaHi float32
	Beta, BetaSD                     float32
	Rhat, ESS                        float32
	Status                           Status
}

// Status says whether an estimate can be used, or why not.
type Status uint8

// The statuses of users and accounts.
const (
	OK Status = iota
	// NoFittedAccount marks a user who follows none of the fit's accounts.
	NoFittedAccount
	// NotConverged marks an estimate whose sampler missed its limits.
	NotConverged
	// TooFewFollowers marks an account that too few sampled users follow.
	TooFewFollowers
	// NotInFit marks an account that the saved fit does not know.
	NotInFit
	// Unobserved marks an account whose follower list is empty or unfinished.
	Unobserved
	// Approximate takes the place of OK where stage one was a Laplace preview.
	Approximate
)

var statusNames = [...]string{
	OK:              "ok",
	NoFittedAccount: "no_fitted_account",
	NotConverged:    "not_converged",
	TooFewFollowers: "too_few_followers",
	NotInFit:        "not_in_fit",
	Unobserved:      "unobserved",
	Approximate:     "approximate",
}

// String returns the status as the result tables spell it.
func (s Status) String() string { return statusNames[s] }

// ParseStatus is the inverse of String.
func ParseStatus(name string) (Status, bool) {
	i := slices.Index(statusNames[:], name)
	return Status(max(i, 0)), i >= 0
}
