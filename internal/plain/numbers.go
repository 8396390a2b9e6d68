package plain

import "strings"

// Count writes a number before a noun, which gains an s unless the number is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Sprintf("%d %s", n, noun)
}

// Signed writes a number to so many decimals with a true minus sign, which zero never has.
func Signed(x float64, decimals int) string {
	digits, negative := strings.CutPrefix(Sprintf("%.*f", decimals, x), "-")
	if negative && strings.Trim(digits, "0.") != "" {
		return "−" + digits
	}
	return digits
}
