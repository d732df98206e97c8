// Package naive states the rules of a language file as plainly as possible, for tests to compare
// the matcher, SQL and NER with. It reads the file's keys, and shares no code with them.
package naive

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"caravan/internal/language"
)

// Reference counts under one language's rules.
type Reference struct {
	fold, unspaced                 bool
	alone, runs, leading, trailing func(rune) bool
	drop, before, after            *regexp.Regexp
	word                           func(rune) bool
	merge                          *strings.Replacer
}

// oneOf remembers its answers, or the tests would be slow.
func oneOf(set string) func(rune) bool {
	pattern, known := regexp.MustCompile(`^[\x{10FFFE}`+set+`]$`), map[rune]bool{}
	return func(r rune) bool {
		is, ok := known[r]
		if !ok {
			is = pattern.MatchString(string(r))
			known[r] = is
		}
		return is
	}
}

// New reads the rules.
func New(rules *language.Rules, fold bool) *Reference {
	var pairs []string
	for to, from := range rules.Merge {
		for _, r := range from {
			pairs = append(pairs, string(r), to)
		}
	}
	n := &Reference{
		fold: fold, unspaced: rules.Alone+rules.Runs != "", merge: strings.NewReplacer(pairs...), word: oneOf(`\pL\pM\pN\x{200C}\x{200D}`),
		alone: oneOf(rules.Alone), runs: oneOf(rules.Runs), leading: oneOf(rules.Leading), trailing: oneOf(rules.Trailing + `\pM\x{200C}\x{200D}`),
		drop: regexp.MustCompile(`[\x{200E}\x{200F}\x{202A}-\x{202E}` + rules.Drop + `]`),
	}
	clitics := func(slots [][]string) *regexp.Regexp {
		pattern := ""
		for _, slot := range slots {
			pattern += "(" + n.Normalize(strings.Join(slot, "|")) + ")?"
		}
		return regexp.MustCompile("^" + pattern + "$")
	}
	n.before, n.after = clitics(rules.Before), clitics(rules.After)
	return n
}

// Normalize folds text if asked. Each invalid byte becomes a NUL, which no test spelling has.
func (n *Reference) Normalize(text string) string {
	var valid strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if text = text[size:]; r == utf8.RuneError && size == 1 {
			r = 0
		}
		valid.WriteRune(r)
	}
	if !n.fold {
		return valid.String()
	}
	change := func(text string) string { return n.merge.Replace(n.drop.ReplaceAllString(text, "")) }
	return change(strings.ToLower(change(valid.String())))
}

// Breaks reports whether a word can end between two characters with nothing between them.
func (n *Reference) Breaks(left, right rune) bool {
	if !n.unspaced || n.leading(left) || n.trailing(right) {
		return false
	}
	return n.alone(left) || n.alone(right) || n.runs(left) != n.runs(right)
}

// Attached returns the word characters that are of one word with text[start:end], on either side.
func (n *Reference) Attached(text string, start, end int) (before, after string) {
	const enough = 200 // No clitics are that long.
	for len(before) < enough {
		outer, size := utf8.DecodeLastRuneInString(text[:start-len(before)])
		if inner, _ := utf8.DecodeRuneInString(text[start-len(before):]); !n.word(outer) || n.Breaks(outer, inner) {
			break
		}
		before = text[start-len(before)-size : start]
	}
	for len(after) < enough {
		outer, size := utf8.DecodeRuneInString(text[end+len(after):])
		if inner, _ := utf8.DecodeLastRuneInString(text[:end+len(after)]); !n.word(outer) || n.Breaks(inner, outer) {
			break
		}
		after = text[end : end+len(after)+size]
	}
	return before, after
}

// Count returns the substring, word and clitic counts of each spelling.
func (n *Reference) Count(spellings []string, text string) [][3]int {
	text = n.Normalize(text)
	counts := make([][3]int, len(spellings))
	for i, spelling := range spellings {
		spelling = n.Normalize(spelling)
		for at := 0; spelling != ""; at++ {
			found := strings.Index(text[at:], spelling)
			if found < 0 {
				break
			}
			at += found
			before, after := n.Attached(text, at, at+len(spelling))
			if counts[i][0]++; before+after == "" {
				counts[i][1]++
			}
			if n.before.MatchString(before) && n.after.MatchString(after) {
				counts[i][2]++
			}
		}
	}
	return counts
}

// Words returns the number of runs of word characters or, in a language with no spaces, of those characters.
func (n *Reference) Words(text string) (words int) {
	inWord := false
	for _, r := range n.Normalize(text) {
		if n.word(r) && (n.unspaced || !inWord) {
			words++
		}
		inWord = n.word(r)
	}
	return words
}
