// Package sentence cuts text into sentences and words, and finds where a spelling is mentioned.
package sentence

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// MaxBytes is the longest sentence worth tagging. Longer ones are lists and tables, and overflow an encoder.
const MaxBytes = 1000

// Find returns where a text has a name, in any of its typed forms, under the clitic rule and without overlaps.
func Find(rules *language.Rules, text, name string) (mentions []language.Span) {
	form := rules.Form(false)
	rewritten, end := form.Rewrite([]byte(text)), 0
	for found := range rewritten.Occurrences(form.Name(name), language.Clitic, 0) {
		if written := rewritten.Written(found); written.Start >= end {
			mentions, end = append(mentions, written), written.End
		}
	}
	return mentions
}

// Word is text[Start:End].
type Word struct{ Start, End int }

// Words returns the runs of word characters, and each other visible character alone.
// A hyphen or apostrophe between two runs joins them, as in CoNLL, unless it touches one of the cuts.
// In a language with no spaces, a word ends wherever one can, and at each cut.
func Words(rules *language.Rules, text string, cuts ...int) (words []Word) {
	joinable := false // The last word could go on at this offset.
	for i, r := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		next, _ := utf8.DecodeRuneInString(text[end:])
		if joinable && rules.Unspaced() {
			last, _ := utf8.DecodeLastRuneInString(text[:i])
			joinable = rules.Joined(last, r) && !slices.Contains(cuts, i)
		}
		joiner := joinable && !rules.IsUnspaced(next) && strings.ContainsRune("-'’", r) && spelling.IsWord(next) && !slices.Contains(cuts, i) && !slices.Contains(cuts, end)
		switch {
		case joinable && (spelling.IsWord(r) || joiner):
			words[len(words)-1].End = end
		case unicode.IsSpace(r) || (!unicode.IsGraphic(r) && !spelling.IsWord(r)):
			joinable = false
		default:
			words, joinable = append(words, Word{i, end}), spelling.IsWord(r)
		}
	}
	return words
}

// Covering returns the range of the words that overlap text[start:end].
func Covering(words []Word, start, end int) (first, last int) {
	for first < len(words) && words[first].End <= start {
		first++
	}
	for last = first; last < len(words) && words[last].Start < end; {
		last++
	}
	return first, last
}

// Strings returns the words' text.
func Strings(text string, words []Word) []string {
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = text[w.Start:w.End]
	}
	return list
}

// Join returns the running text that some words make, or "" in a language with spaces, where the words say it all.
func Join(rules *language.Rules, words []string) string {
	if !rules.Unspaced() {
		return ""
	}
	var text strings.Builder
	for _, word := range words {
		last, size := utf8.DecodeLastRuneInString(text.String())
		first, _ := utf8.DecodeRuneInString(word)
		// Words of one Latin letter or digit come from a file that has a character a line.
		spaced := func(r rune) bool { return spelling.IsWord(r) && !rules.IsUnspaced(r) }
		if size > 0 && spaced(last) && spaced(first) && utf8.RuneCountInString(word) > 1 {
			text.WriteByte(' ')
		}
		text.WriteString(word)
	}
	return text.String()
}
