package latent

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The numbers that shape a user's prior of θ: μ, log σ, and the height of each bump.
const (
	location = iota
	logScale
	firstBump
	bumpCount = 9
	shapes    = firstBump + bumpCount
)

// bumps are normal curves that overlap enough to sum to any smooth shape between −3 and 3.
var bumps = func() (all [bumpCount]*curve) {
	const spacing, width = 0.75, 0.6
	for m := range all {
		all[m] = curveOf(func(theta float64) float64 {
			z := (theta - spacing*float64(m-bumpCount/2)) / width
			return math.Exp(-z * z / 2)
		})
	}
	return all
}()

// Each column of the design has two blocks of coefficients, each with one for every shape: its
// own, and that of its product with lightness.
const blocks = 2

// lightness falls from a half, for a user with one pick, to minus a half. It runs roughly with the
// share of a posterior that the prior decides, and so with the harm that a wrong prior does.
func lightness(total float64) float64 { return 1/math.Sqrt(total) - 0.5 }

// coefficientSDs are the sds of the coefficients' prior for one group, by block. They keep a small
// group near a normal with the mean and sd of all users, and a large one barely notices them.
var coefficientSDs = [blocks]struct{ location, logScale, bump float64 }{{1.5, 0.5, 1}, {0.5, 0.3, 0.5}}

// coefficientPrecision returns the precision of the coefficients' normal prior, which is centred
// on zero. With Σ leverage · x xᵀ for the columns, it does not depend on how they are coded, and
// gives each level of a factor the prior that it would have as a group by itself.
func (ls *leastSquares) coefficientPrecision() *mat.SymDense {
	var precisions []float64
	for _, sd := range coefficientSDs {
		precisions = append(precisions, math.Pow(sd.location, -2), math.Pow(sd.logScale, -2))
		for range bumpCount {
			precisions = append(precisions, math.Pow(sd.bump, -2))
		}
	}
	ofColumns := ls.sumOfSquares(floats.MulTo(make([]float64, len(ls.users)), ls.users, ls.leverage))
	var product mat.Dense
	product.Kronecker(ofColumns, mat.NewDiagDense(len(precisions), precisions))
	return mat.NewSymDense(product.RawMatrix().Rows, product.RawMatrix().Data)
}

// term is a user's value of the regressor whose coefficients start at an index.
type term struct {
	first int
	value float64
}

// belief is what is believed of one user's θ. It reuses its memory for the next.
type belief struct {
	// terms lists the user's regressors that are not zero.
	terms []term
	// scores holds the derivative of the log prior in each shape, up to a constant.
	scores           [shapes]curve
	prior, posterior curve
}

func newBelief() *belief {
	b := &belief{}
	for m, bump := range bumps {
		b.scores[firstBump+m] = *bump
	}
	return b
}

// setUser chooses the user, by their covariates and their total of picks.
func (b *belief) setUser(x []float64, total float64) {
	b.terms = b.terms[:0]
	for j, value := range x {
		if value != 0 {
			first := j * blocks * shapes
			b.terms = append(b.terms, term{first, value}, term{first + shapes, value * lightness(total)})
		}
	}
}

// shapesOf returns the user's shapes, which are linear in the coefficients.
func (b *belief) shapesOf(coefficients []float64) (shape [shapes]float64) {
	for _, t := range b.terms {
		floats.AddScaled(shape[:], t.value, coefficients[t.first:][:shapes])
	}
	return shape
}

// update sets the prior from the coefficients, and the posterior from the log likelihood
// shared + θ · slopeSum. It returns the log of the marginal likelihood.
func (b *belief) update(coefficients []float64, shared *curve, slopeSum float64) float64 {
	shape := b.shapesOf(coefficients)
	perSD := math.Exp(-shape[logScale])
	for i, theta := range thetas {
		z := (theta - shape[location]) * perSD
		b.scores[location][i] = z * perSD
		b.scores[logScale][i] = z * z
		b.prior[i] = -z * z / 2
	}
	for m, bump := range bumps {
		b.prior.addScaled(shape[firstBump+m], bump)
	}
	floats.AddTo(b.posterior[:], b.prior[:], shared[:])
	b.posterior.addScaled(slopeSum, thetas)
	return b.posterior.normalise() - b.prior.normalise()
}

// derivatives returns the gradient of the log marginal likelihood in the shapes, and minus its
// Hessian. Each is a moment of the scores under the posterior, less that under the prior.
func (b *belief) derivatives() (gradient [shapes]float64, information [shapes][shapes]float64) {
	var ofPrior, ofPosterior curve
	for m := range shapes {
		gradient[m] = ofPosterior.centre(&b.scores[m], &b.posterior) - ofPrior.centre(&b.scores[m], &b.prior)
		ofPrior.addScaled(-1, &ofPosterior)
		for n := range m + 1 {
			information[m][n] = ofPrior.dot(&b.scores[n])
			information[n][m] = information[m][n]
		}
	}
	// The derivative in log σ of the first two scores is −2 times themselves.
	information[location][logScale] += 2 * gradient[location]
	information[logScale][location] += 2 * gradient[location]
	information[logScale][logScale] += 2 * gradient[logScale]
	return gradient, information
}
