// Package fault sorts errors by whose move is next, which sets the exit code.
package fault

import (
	"errors"
	"fmt"
)

var (
	// ErrInput matches errors that the user mends in a file, a key or a flag.
	ErrInput = errors.New("bad input")
	// ErrNotConverged matches a stage one that ran but missed its limits.
	ErrNotConverged = errors.New("stage one did not converge")
)

// Inputf formats an error that matches ErrInput. The text should name the place
// and the remedy.
func Inputf(format string, args ...any) error { return inputError{fmt.Errorf(format, args...)} }

type inputError struct{ error }

func (e inputError) Is(target error) bool { return target == ErrInput }
func (e inputError) Unwrap() error        { return e.error }
