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
	word, drop                     func(rune) bool
	before, after                  map[string]bool
	merge                          *strings.Replacer
}

// oneOf remembers its answers, or the tests would be slow.
func oneOf(set string) func(rune) bool {
	pattern, known := regexp.MustCompile(`^[\x{10FFFE}`+set+`]$`), make([]struct{ asked, is bool }, 0x20000)
	return func(r rune) bool {
		if int(r) >= len(known) {
			return pattern.MatchString(string(r))
		}
		if !known[r].asked {
			known[r].asked, known[r].is = true, pattern.MatchString(string(r))
		}
		return known[r].is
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
		drop: oneOf(`\x{200E}\x{200F}\x{202A}-\x{202E}` + rules.Drop),
	}
	n.before, n.after = n.clitics(rules.Before), n.clitics(rules.After)
	return n
}

// clitics returns every way to fill some slots.
func (n *Reference) clitics(slots [][]string) map[string]bool {
	ways := []string{""}
	for _, slot := range slots {
		for _, start := range ways {
			for _, clitic := range slot {
				ways = append(ways, start+clitic)
			}
		}
	}
	all := map[string]bool{}
	for way := range strings.SplitSeq(n.Normalize(strings.Join(ways, "\n")), "\n") {
		all[way] = true
	}
	return all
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
	normalized := make([]string, len(spellings))
	for i, spelling := range spellings {
		normalized[i] = n.Normalize(spelling)
	}
	return n.CountBytes(normalized, n.Normalize(text))
}

// CountBytes is Count for spellings and text exactly as they are written.
func (n *Reference) CountBytes(spellings []string, text string) [][3]int {
	// From each place it reads on for as long as what it has read is the start of a spelling.
	starts, found := map[string]bool{}, map[string]*[3]int{}
	for _, spelling := range spellings {
		found[spelling] = new([3]int)
		for at, r := range spelling {
			starts[spelling[:at+utf8.RuneLen(r)]] = true
		}
	}
	for start := range text {
		for end := start; end < len(text); {
			_, size := utf8.DecodeRuneInString(text[end:])
			end += size
			if !starts[text[start:end]] {
				break
			}
			if counts := found[text[start:end]]; counts != nil {
				n.tally(counts, text, start, end)
			}
		}
	}
	counts := make([][3]int, len(spellings))
	for i, spelling := range spellings {
		counts[i] = *found[spelling]
	}
	return counts
}

func (n *Reference) tally(counts *[3]int, text string, start, end int) {
	before, after := n.Attached(text, start, end)
	counts[0]++
	if before == "" && after == "" {
		counts[1]++
	}
	if n.before[before] && n.after[after] {
		counts[2]++
	}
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
