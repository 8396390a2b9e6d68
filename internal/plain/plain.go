// Package plain prepares text from files and logs for a person at a terminal.
package plain

import (
	"strings"
	"unicode"
)

// Text replaces control characters, other than line breaks and tabs, so that
// a name from a file cannot act on the terminal.
func Text(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
