//go:build !amd64 || noasm

package vec

// With no vector kernels, the portable loops do every element.

func expDiffHead(_, _, _ []float64) int                          { return 0 }
func addProductHead(_, _, _ []float64) int                       { return 0 }
func mulOnePlusHead([]float64, float64, []float64) int           { return 0 }
func addScaledToHead(_, _ []float64, _ float64, _ []float64) int { return 0 }

func weightedSumsHead(_, _, _, _ []float64) (n int, total, ofX, ofY float64) { return 0, 0, 0, 0 }
