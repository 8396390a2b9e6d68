package symmetric

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/perch/perch/internal/testkit"
)

func TestLogsMatchAPolynomialsCoefficients(t *testing.T) {
	// (1 + 2x)(1 + 3x)(1 + 5x) = 1 + 10x + 31x² + 30x³
	logs := Logs([]float64{math.Log(2), math.Log(3), math.Log(5)}, 4)
	for k, want := range []float64{1, 10, 31, 30, 0} {
		testkit.Near(t, fmt.Sprint("e_", k), math.Exp(logs[k]), want, 1e-12)
	}
}

func TestLogsHoldFarBeyondAFloatsRange(t *testing.T) {
	const n, logWeight = 3000, -900
	for k, got := range Logs(slices.Repeat([]float64{logWeight}, n), 2000) {
		want := combin.LogGeneralizedBinomial(n, float64(k)) + float64(k*logWeight)
		testkit.Near(t, fmt.Sprint("log e_", k), got, want, 1e-6)
	}
}
