package latent

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// The numbers that shape a user's prior of θ: μ, log σ, a shift of the whole, and each bump's height.
const (
	location = iota
	logScale
	shift
	firstBump
	bumpCount = 9
	shapes    = firstBump + bumpCount
)

// The bumps are normal curves that overlap enough to sum to any smooth shape between −3 and 3.
// With the shift, a column can move two camps as cheaply as one.
const bumpSpacing, bumpWidth = 0.75, 0.6

// bumpCentre returns where a bump stands before the shift.
func bumpCentre(m int) float64 { return bumpSpacing * float64(m-bumpCount/2) }

// Each column of the design has two blocks of coefficients, each with one for every shape: its
// own, and that of its product with lightness.
const blocks = 2

// lightness falls from a half, for a user with one pick, to minus a half. It runs roughly with the
// share of a posterior that the prior decides, and so with the harm that a wrong prior does.
func lightness(total float64) float64 { return 1/math.Sqrt(total) - 0.5 }

// coefficientSDs are the sds of the coefficients' prior for one group, by block. They keep a small
// group near a normal with the mean and sd of all users, and a large one barely notices them.
var coefficientSDs = [blocks]struct{ location, logScale, shift, bump float64 }{
	{1.5, 0.5, 0.5, 1}, {0.5, 0.3, pinned, 0.5},
}

// pinned is the sd of a coefficient that is to stay at zero. The bumps can mimic a shift of
// everybody, so the users' mean shift is pinned.
const pinned = 0.01

// coefficientPrecision returns the precision of the coefficients' normal prior, which is centred
// on zero. With Σ leverage · x xᵀ for the columns, it does not depend on how they are coded, and
// gives each level of a factor the prior that it would have as a group by itself.
func (ls *leastSquares) coefficientPrecision() *mat.SymDense {
	var precisions []float64
	for _, sd := range coefficientSDs {
		precisions = append(precisions, math.Pow(sd.location, -2), math.Pow(sd.logScale, -2), math.Pow(sd.shift, -2))
		for range bumpCount {
			precisions = append(precisions, math.Pow(sd.bump, -2))
		}
	}
	ofColumns := ls.sumOfSquares(floats.MulTo(make([]float64, len(ls.users)), ls.users, ls.leverage))
	var product mat.Dense
	product.Kronecker(ofColumns, mat.NewDiagDense(len(precisions), precisions))
	precision := mat.NewSymDense(product.RawMatrix().Rows, product.RawMatrix().Data)
	meanShift := mat.NewVecDense(precision.SymmetricDim(), nil)
	for j := range ls.columns() {
		meanShift.SetVec(j*blocks*shapes+shift, stat.Mean(mat.Col(nil, j, ls.x), ls.users))
	}
	precision.SymRankOne(precision, math.Pow(pinned, -2), meanShift)
	return precision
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
	// shape is what they were last set from.
	shape [shapes]float64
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
	b.shape = b.shapesOf(coefficients)
	perSD := math.Exp(-b.shape[logScale])
	for i, theta := range thetas {
		z := (theta - b.shape[location] - b.shape[shift]) * perSD
		b.scores[location][i] = z * perSD
		b.scores[logScale][i] = z * z
		b.prior[i] = -z * z / 2
	}
	b.scores[shift] = b.scores[location]
	for m := range bumpCount {
		bump, height := &b.scores[firstBump+m], b.shape[firstBump+m]
		for i := range bump {
			bump[i] = -b.fromBump(m, i) * b.fromBump(m, i) / 2
		}
		bump.exp()
		for i, value := range bump {
			b.prior[i] += height * value
			b.scores[shift][i] += height * value * b.fromBump(m, i) / bumpWidth
		}
	}
	floats.AddTo(b.posterior[:], b.prior[:], shared[:])
	b.posterior.addScaled(slopeSum, thetas)
	return b.posterior.normalise() - b.prior.normalise()
}

// fromBump returns how many widths node i lies above bump m.
func (b *belief) fromBump(m, i int) float64 {
	return (thetas[i] - b.shape[shift] - bumpCentre(m)) * (1 / bumpWidth)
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
	b.addCurvature(&information, gradient)
	return gradient, information
}

// addCurvature takes from the information the second derivatives of the log prior, as their mean
// under the posterior less that under the prior.
func (b *belief) addCurvature(information *[shapes][shapes]float64, gradient [shapes]float64) {
	add := func(m, n int, value float64) {
		information[m][n] += value
		information[n][m] = information[m][n]
	}
	for m := range bumpCount {
		var slope, bend float64 // the bump's first two derivatives in the shift
		for i, value := range b.scores[firstBump+m] {
			weighted, z := (b.posterior[i]-b.prior[i])*value, b.fromBump(m, i)
			slope += weighted * z / bumpWidth
			bend += weighted * (z*z - 1) / (bumpWidth * bumpWidth)
		}
		add(shift, shift, -b.shape[firstBump+m]*bend)
		add(shift, firstBump+m, -slope)
	}
	// The derivative in log σ of the normal's scores is −2 times themselves.
	add(location, logScale, 2*gradient[location])
	add(shift, logScale, 2*gradient[location])
	add(logScale, logScale, 2*gradient[logScale])
}
