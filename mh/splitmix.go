package mh

import "math/rand/v2"

// splitMix is the state of SplitMix64 (Steele, Lea and Flood 2014, OOPSLA, 453–472). It fits one
// register, and takes half the instructions of rand.PCG, which were most of a Metropolis step's.
type splitMix uint64

// newSplitMix starts a stream at a point that depends on both numbers.
func newSplitMix(seed, stream uint64) splitMix { return splitMix(rand.NewPCG(seed, stream).Uint64()) }

// next returns the state after s, and 64 random bits.
func (s splitMix) next() (splitMix, uint64) {
	s += golden
	z := uint64(s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return s, z ^ z>>31
}
