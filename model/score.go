package model

import (
	"fmt"
	"slices"
)

// Score summarises one user's posterior. A number that could not be estimated
// is NaN. Single precision halves the memory of tens of millions of scores and
// still holds more digits than they have.
type Score struct {
	Theta, ThetaSD, ThetaLo, ThetaHi float32
	Beta, BetaSD                     float32
	Rhat, ESS                        float32
	// These four are θ on the second axis, and 0 on a line. Rhat and ESS are then the worse axis's.
	Theta2, Theta2SD, Theta2Lo, Theta2Hi float32
	Status                               Status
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
	// TooFewFollowers marks an account that too few scored users follow.
	TooFewFollowers
	// NotInFit marks an account that the fit does not have, for another reason than that.
	NotInFit
	// Unobserved marks an account whose follower list is empty or unfinished.
	Unobserved
	// Approximate takes the place of OK where stage one was a Laplace preview.
	Approximate
	// TwinAccount marks an account that has the estimates of the one it was merged into.
	TwinAccount
	// NotConnected marks an account whose followers follow none of the fitted accounts.
	NotConnected
	// Placed marks an account that was put on the scale, and did not shape it.
	Placed
)

var statusNames = [...]string{
	OK:              "ok",
	NoFittedAccount: "no_fitted_account",
	NotConverged:    "not_converged",
	TooFewFollowers: "too_few_followers",
	NotInFit:        "not_in_fit",
	Unobserved:      "unobserved",
	Approximate:     "approximate",
	TwinAccount:     "twin",
	NotConnected:    "not_connected",
	Placed:          "placed",
}

// String returns the status as the result tables spell it.
func (s Status) String() string { return statusNames[s] }

// MarshalText implements encoding.TextMarshaler.
func (s Status) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Status) UnmarshalText(text []byte) error {
	i := slices.Index(statusNames[:], string(text))
	if i < 0 {
		return fmt.Errorf("%q is not a status", string(text))
	}
	*s = Status(i)
	return nil
}
