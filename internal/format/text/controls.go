package text

import (
	"strings"
	"unicode"
)

// ReplaceControls replaces each control character, so that a user's text cannot break a line or steer
// a terminal.
func ReplaceControls(text string, replacement rune) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return replacement
		}
		return r
	}, text)
}
