package model

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// Fingerprint is a hash of a user's id, the same in every job and however a handle is
// spelt. Stored folders hold fingerprints, so its form must never change. Two users may
// share one, but seldom: among 30 million, under one in a hundred do.
type Fingerprint uint32

// FingerprintOf ignores a leading @, and the case of ASCII letters.
func FingerprintOf(id []byte) Fingerprint {
	const seed = 1 << 32 // that of no job, whose sample is chosen by the same hash
	folded := append(make([]byte, 0, 64), bytes.TrimPrefix(id, []byte("@"))...)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return Fingerprint(xxh3.HashSeed(folded, seed) >> 32)
}

// Fingerprints returns those of the users who follow something.
func (f *Follows) Fingerprints() []Fingerprint {
	all := make([]Fingerprint, 0, f.Len())
	for user := range f.Len() {
		if f.Degree(user) > 0 {
			all = append(all, FingerprintOf(f.Users.Bytes(user)))
		}
	}
	return all
}

// Holdout is the share of users who are kept from shaping a fit, so that it can be tested
// on them. They are those with the lowest fingerprints, so a larger share holds a smaller.
type Holdout float64

// Has reports whether a user is held out.
func (h Holdout) Has(id []byte) bool { return h > 0 && Holdout(FingerprintOf(id)) < h*(1<<32) }

// Seen says whose follows made a fit.
type Seen struct {
	// Sample is stage one's. Later are the users of the scale step and of placing.
	Sample, Later []Fingerprint
}
