// Package spelling holds the character rules that decide what is counted.
package spelling

import (
	"unicode"
	"unicode/utf8"
)

const (
	// RuleVersion is part of every job. Raise it when a change here or in the
	// matcher can change a count.
	RuleVersion = 1

	// MaxLength is the longest spelling, in code points.
	MaxLength = 256

	// Dropped is what FoldRune returns for a code point that folding removes.
	Dropped rune = -1
)

func isDirectionMark(r rune) bool {
	return r == 0x200E || r == 0x200F || (r >= 0x202A && r <= 0x202E)
}

// IsWord reports whether r can be part of a word. Marks are, or vowelled Arabic would fall apart.
func IsWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsNumber(r) || r == 0x200C || r == 0x200D
}

// FoldRune returns the folded form of r, or Dropped. It leaves alef maqsura and
// ta marbuta alone, since folding them merges different words.
func FoldRune(r rune) rune {
	switch {
	case isDirectionMark(r), r == 0x0640, r >= 0x064B && r <= 0x065F, r == 0x0670:
		return Dropped
	case r == 0x0622, r == 0x0623, r == 0x0625, r == 0x0671:
		return 0x0627
	case r == 0x06CC:
		return 0x064A
	case r == 0x06A9:
		return 0x0643
	}
	return unicode.ToLower(r)
}

// AppendFolded appends the folded text to dst. An invalid byte becomes 0xFF, so
// that two of them cannot join into a character when a mark between them goes.
func AppendFolded(dst, text []byte) []byte {
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		text = text[size:]
		if r == utf8.RuneError && size == 1 {
			dst = append(dst, 0xFF)
		} else if r = FoldRune(r); r != Dropped {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
