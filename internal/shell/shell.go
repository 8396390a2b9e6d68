// Package shell writes commands for a POSIX shell.
package shell

import (
	"regexp"
	"strings"
)

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Quote writes words so that a shell reads each back as it is.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if !bareWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}
