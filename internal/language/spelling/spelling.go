// Package spelling holds the character rules that are the same in every language.
package spelling

import "unicode"

const (
	// MaxLength is the longest spelling, in code points.
	MaxLength = 256

	// Dropped is what stands for a code point that is removed.
	Dropped rune = -1
)

// IsDirectionMark reports whether r only steers the direction of text.
func IsDirectionMark(r rune) bool {
	return r == 0x200E || r == 0x200F || (r >= 0x202A && r <= 0x202E)
}

// IsWord reports whether r can be part of a word. Marks are, or vowelled Arabic would fall apart.
func IsWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsNumber(r) || r == 0x200C || r == 0x200D
}
