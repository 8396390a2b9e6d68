// Package models holds perch's Stan programs, and knows the data that a program
// may ask for.
package models

import (
	"embed"
	"slices"
)

//go:embed *.stan include/*.stan
var files embed.FS

// Builtin is a program that ships inside perch.
type Builtin struct {
	Name, Purpose string
}

// Builtins lists the programs, the default first.
var Builtins = []Builtin{
	{"marginal", "the published model with the users integrated out; fast"},
	{"joint", "the published model with every user a parameter; slow"},
	{"party", "marginal, with phi pooled around a mean for each party"},
	{"counts", "negative binomial counts, for retweets and shared links; joint"},
	{"plane", "marginal, with theta and phi in two dimensions"},
}

// Lookup returns the built-in program of that name.
func Lookup(name string) (Builtin, bool) {
	i := slices.IndexFunc(Builtins, func(b Builtin) bool { return b.Name == name })
	if i < 0 {
		return Builtin{}, false
	}
	return Builtins[i], true
}
