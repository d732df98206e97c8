// Package naive states the counting rules as plainly as possible, for tests to
// compare the matcher with. It shares no code with it.
package naive

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

const wordClass = `[\pL\pM\pN\x{200C}\x{200D}]`

var (
	word      = regexp.MustCompile(`^` + wordClass + `$`)
	words     = regexp.MustCompile(wordClass + `+`)
	proclitic = regexp.MustCompile(`^[وف]?([بكل]|[بك]?ال|لل)?$`)
	dropped   = regexp.MustCompile(`[\x{200E}\x{200F}\x{202A}-\x{202E}\x{0640}\x{064B}-\x{065F}\x{0670}]`)
	mapped    = strings.NewReplacer("آ", "ا", "أ", "ا", "إ", "ا", "ٱ", "ا", "ی", "ي", "ک", "ك")
)

// Normalize folds text if asked. Each invalid byte becomes a NUL, which no test spelling has.
func Normalize(text string, fold bool) string {
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if text = text[size:]; r == utf8.RuneError && size == 1 {
			r = 0
		}
		valid.WriteRune(r)
	}
	if !fold {
		return valid.String()
	}
	return strings.ToLower(mapped.Replace(dropped.ReplaceAllString(valid.String(), "")))
}

// Count returns the substring, word and clitic counts of each spelling.
func Count(spellings []string, text string, fold bool) [][3]int {
	text = Normalize(text, fold)
	counts := make([][3]int, len(spellings))
	for i, spelling := range spellings {
		spelling = Normalize(spelling, fold)
		for at := 0; spelling != ""; at++ {
			found := strings.Index(text[at:], spelling)
			if found < 0 {
				break
			}
			at += found
			counts[i][0]++
			if next, _ := utf8.DecodeRuneInString(text[at+len(spelling):]); word.MatchString(string(next)) {
				continue
			}
			run := runBefore(text[:at])
			if run == "" {
				counts[i][1]++
			}
			if proclitic.MatchString(run) {
				counts[i][2]++
			}
		}
	}
	return counts
}

func runBefore(text string) string {
	start := len(text)
	for {
		r, size := utf8.DecodeLastRuneInString(text[:start])
		if !word.MatchString(string(r)) || len(text)-start > 64 { // No proclitic is that long.
			return text[start:]
		}
		start -= size
	}
}

// Words returns the number of runs of word characters.
func Words(text string, fold bool) int {
	return len(words.FindAllStringIndex(Normalize(text, fold), -1))
}
