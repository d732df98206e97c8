package spelling

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Trim returns running text without direction marks and outer white space.
func Trim(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if IsDirectionMark(r) {
			return Dropped
		}
		return r
	}, text))
}

// Clean turns a table cell into what a reader sees in it. Characters that show nothing go, unless they
// are part of a script's spelling, and a special space or a no-break hyphen becomes the plain one.
func Clean(cell string) string {
	if !strings.ContainsFunc(cell, isSpecial) {
		return strings.TrimSpace(cell)
	}
	runes := []rune(strings.Map(visible, cell))
	clean := make([]rune, 0, len(runes))
	widened := false       // The last of clean stands for a special space.
	before, next := ' ', 0 // The neighbours that are not joiners: the one, and the place of the other.
	for i, r := range runes {
		for next <= i || (next < len(runes) && isJoiner(runes[next])) {
			next++
		}
		after := ' '
		if next < len(runes) {
			after = runes[next]
		}
		switch {
		case isJoiner(r):
			if joins(before, after) {
				clean = append(clean, r)
			}
		case r == ' ' && widened:
		case isSpecialSpace(r) && !spacesItsScript(r, before, after):
			if before != ' ' {
				clean = append(clean, ' ')
			}
			before, widened = ' ', true
		default:
			clean, before, widened = append(clean, r), r, false
		}
	}
	return strings.TrimSpace(string(clean))
}

func isSpecial(r rune) bool {
	return (r < ' ' || r >= utf8.RuneSelf) && (visible(r) != r || isJoiner(r) || isSpecialSpace(r))
}

// visible drops the characters that only steer line breaks and direction.
func visible(r rune) rune {
	switch {
	case IsDirectionMark(r), r == 0x00AD, r == 0x061C, r == 0x200B, r >= 0x2060 && r <= 0x206F, r == 0xFEFF:
		return Dropped
	case r == 0x2011:
		return '-'
	}
	return r
}

func isSpecialSpace(r rune) bool { return r != ' ' && r != '\n' && r != '\r' && unicode.IsSpace(r) }

// spacesItsScript is true of the wide space in Chinese, Japanese and Korean, and of the narrow one before a Mongolian suffix.
func spacesItsScript(space, before, after rune) bool {
	if space == 0x3000 {
		return unicode.In(before, eastAsian...) || unicode.In(after, eastAsian...)
	}
	return space == 0x202F && unicode.Is(unicode.Mongolian, after)
}

func isJoiner(r rune) bool { return r == 0x200C || r == 0x200D || r == 0x180E }

var (
	eastAsian = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul}
	unjoined  = append([]*unicode.RangeTable{unicode.Latin, unicode.Greek, unicode.Cyrillic}, eastAsian...)
)

// joins reports whether a joiner or non-joiner between two characters is spelling, as it is inside
// a Persian word or an emoji. At a word's end it is so after a virama, and after Kurdish's heh.
func joins(before, after rune) bool {
	shaped := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M, unicode.So) && !unicode.In(r, unjoined...)
	}
	if unicode.IsSpace(after) {
		return before == 'ه' || (unicode.IsMark(before) && !unicode.Is(unicode.Inherited, before))
	}
	return !unicode.IsSpace(before) && (shaped(before) || shaped(after))
}
