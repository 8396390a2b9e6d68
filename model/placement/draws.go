package placement

import (
	"cmp"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat"

	"github.com/perch/perch/internal/vec"
	"github.com/perch/perch/model"
)

// sampler gives a placed account a value in each of the fit's draws.
type sampler struct {
	gamma float64
	// gauges carry a line from the reference to each draw, with the doubt about the scale.
	gauges []model.Gauge
	// noise holds standard normals. Each user and account has a stretch of it, chosen by
	// a hash of their name.
	noise []float64
	seed  uint64
}

// stretch is where a run of the noise starts.
type stretch uint16

const stretches = 1 << 16

func newSampler(base *model.Fit, reference model.Draw, follows *model.Follows, seed uint64) *sampler {
	s := &sampler{gamma: reference.Gamma, seed: seed}
	lines, weights := reference.Lines(), follows.Weights()
	for _, draw := range base.Draws {
		s.gauges = append(s.gauges, model.GaugeOf(draw.Lines(), lines, weights))
	}
	rng := rand.New(rand.NewPCG(seed, 1))
	for range stretches + len(base.Draws) {
		s.noise = append(s.noise, rng.NormFloat64())
	}
	return s
}

func (s *sampler) stretchOf(name []byte, axis uint64) stretch {
	return stretch(xxh3.HashSeed(name, s.seed+axis<<32) % stretches)
}

func (s *sampler) noiseAt(start stretch) []float64 { return s.noise[start:][:len(s.gauges)] }

// errorsOf returns an account's error on an axis in each draw, with mean 0 and the given sd.
func (s *sampler) errorsOf(followers []follower, axis int, sd float64) []float64 {
	z := make([]float64, len(s.gauges))
	for _, user := range followers {
		vec.AddScaled(z, 1, s.noiseAt(user.noise[axis]))
	}
	mean, spread := stat.PopMeanStdDev(z, nil)
	for d := range z {
		z[d] = sd * (z[d] - mean) / cmp.Or(spread, 1) // a fit may have one draw
	}
	return z
}

// draw sets account j of every draw.
//
// An account is placed by its followers, and then helps to score them. With independent
// errors, thirty accounts that the same ten people follow would hand those people's own
// positions back to them as thirty pieces of evidence. So an account's error in φ is the sum
// of an error for each follower, and accounts err together as far as they share followers.
func (s *sampler) draw(draws []model.Draw, j int, name string, followers []follower, posterior normal) {
	const decimals = 4 // far finer than any sd here, and a third of the bytes
	first, second := s.errorsOf(followers, 0, posterior.sdPhi.X), []float64(nil)
	if draws[0].InPlane() {
		second = s.errorsOf(followers, 1, posterior.sdPhi.Y)
	}
	own := s.noiseAt(s.stretchOf([]byte("account "+name), 0))
	for d := range draws {
		size, phi := posterior.at(own[d], model.PositionAt(first, second, d))
		intercept := posterior.alpha(size, phi) - model.Bend(s.gamma, phi)
		intercept, slope := s.gauges[d].FromReference(intercept, r2.Scale(2*s.gamma, phi))

		draw := &draws[d]
		draw.SetLine(j, intercept-draw.MuBeta, slope)
		phi = draw.Position(j)
		draw.SetPosition(j, model.Position{X: scalar.Round(phi.X, decimals), Y: scalar.Round(phi.Y, decimals)})
		draw.Alpha[j] = scalar.Round(draw.Alpha[j], decimals)
	}
}
