package runfolder

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestParseFixedAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		cell := strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(6)), 'f', rng.IntN(8), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		if got, ok := parseFixed(cell); !ok || got != want {
			t.Fatalf("%s is read as %v, %v", cell, got, ok)
		}
	}
	for _, cell := range []string{"", "-", ".", "1.2.3", "1e3", "1,5", "--1", "12345678901234567890"} {
		if x, ok := parseFixed(cell); ok {
			t.Errorf("%q is read as %v", cell, x)
		}
	}
}
