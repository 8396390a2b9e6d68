package latent

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Design gives covariates to some users, each of whom follows something.
type Design struct {
	// X has a row for each distinct set of covariates. Its first column is all ones.
	X *mat.Dense
	// Users[r] lists those whose covariates are row r.
	Users [][]int32
}

// CollinearError says that a column of a design is a linear function of the earlier ones.
type CollinearError struct{ Column int }

func (e CollinearError) Error() string {
	return fmt.Sprintf("column %d of the design follows from the earlier ones", e.Column)
}

// LeverageError says that one user all but decides a coefficient, which would be noise, and
// would give their position away. Column is the one in which they stand out most.
type LeverageError struct{ Column int }

func (e LeverageError) Error() string {
	return fmt.Sprintf("one user decides the coefficient of column %d", e.Column)
}

const mostLeverage = 0.5

// leastSquares is a design, made ready for regressions.
type leastSquares struct {
	// x is the design's, with every column but the indicators standardised.
	x     *mat.Dense
	users []float64
	// inverse is that of Σ x xᵀ over the users, and leverage is xᵀ inverse x for each row.
	inverse  mat.SymDense
	leverage []float64
	// restore turns coefficients of x into those of the design's own columns.
	restore *mat.Dense
}

func newLeastSquares(d Design) (*leastSquares, error) {
	ls := &leastSquares{x: mat.DenseCopyOf(d.X)}
	for _, users := range d.Users {
		ls.users = append(ls.users, float64(len(users)))
	}
	ls.standardise()
	if err := ls.invert(); err != nil {
		return nil, err
	}
	var influence mat.VecDense
	for r := range ls.users {
		influence.MulVec(&ls.inverse, ls.x.RowView(r))
		ls.leverage = append(ls.leverage, mat.Dot(&influence, ls.x.RowView(r)))
		if ls.leverage[r] > mostLeverage {
			return nil, LeverageError{ls.mostInfluenced(&influence)}
		}
	}
	return ls, nil
}

func (ls *leastSquares) columns() int { return ls.x.RawMatrix().Cols }

// standardise saves the digits that a column such as a date would lose. Indicators keep their
// zeros, which save time.
func (ls *leastSquares) standardise() {
	p := ls.columns()
	ls.restore = mat.NewDense(p, p, nil)
	for j := range p {
		column, mean, sd := mat.Col(nil, j, ls.x), 0.0, 1.0
		varies := floats.Min(column) < floats.Max(column)
		if varies && slices.ContainsFunc(column, func(x float64) bool { return x != 0 && x != 1 }) {
			mean, sd = stat.PopMeanStdDev(column, ls.users)
		}
		floats.AddConst(-mean, column)
		floats.Scale(1/sd, column)
		ls.x.SetCol(j, column)
		ls.restore.Set(0, j, -mean/sd)
		ls.restore.Set(j, j, 1/sd)
	}
}

// invert sets inverse. The square of a pivot is what the earlier columns leave unexplained of a
// column's sum of squares.
func (ls *leastSquares) invert() error {
	const unexplained = 1e-9
	gram := ls.sumOfSquares(ls.users)
	var cholesky mat.Cholesky
	for j := range ls.columns() {
		if !cholesky.Factorize(gram.SliceSym(0, j+1)) {
			return CollinearError{j}
		}
		if pivot := cholesky.RawU().At(j, j); pivot*pivot < unexplained*gram.At(j, j) {
			return CollinearError{j}
		}
	}
	return cholesky.InverseTo(&ls.inverse)
}

// sumOfSquares returns Σ weight · x xᵀ over the rows.
func (ls *leastSquares) sumOfSquares(weights []float64) *mat.SymDense {
	sum := mat.NewSymDense(ls.columns(), nil)
	for r, weight := range weights {
		sum.SymRankOne(sum, weight, ls.x.RowView(r))
	}
	return sum
}

// mostInfluenced returns the coefficient, other than the intercept, that owes the largest share
// of its variance to a user with the given influence.
func (ls *leastSquares) mostInfluenced(influence *mat.VecDense) int {
	shares := make([]float64, ls.columns())
	for j := 1; j < len(shares); j++ {
		shares[j] = influence.AtVec(j) * influence.AtVec(j) / ls.inverse.At(j, j)
	}
	return floats.MaxIdx(shares)
}
