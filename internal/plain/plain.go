// Package plain keeps text from users' files from acting on a terminal.
package plain

import (
	"strings"
	"unicode"
)

// Text replaces control characters, other than line breaks and tabs.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
