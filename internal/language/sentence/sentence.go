// Package sentence cuts text into sentences and words, and finds where a spelling is mentioned.
package sentence

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language/spelling"
)

// MaxBytes is the longest sentence worth tagging. Longer ones are lists and tables, and overflow an encoder.
const MaxBytes = 1000

// Split returns the sentences of a text. One ends at a line's end, or at a full stop,
// question or exclamation mark before white space, unless the stop follows an initial or a title.
func Split(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		emit := func(end int) bool {
			sentence := strings.TrimSpace(text[start:end])
			start = end
			return sentence == "" || yield(sentence)
		}
		for i, r := range text {
			if (r == '\n' || r == '\r' || (r == ' ' && endsSentence(text[start:i]))) && !emit(i) {
				return
			}
		}
		emit(len(text))
	}
}

var abbreviation = regexp.MustCompile(`(?:^|[ .(])(?:\pL|Mr|Mrs|Ms|Dr|St|Mt|Jr|Sr|Prof|No|vs)\.$`)

func endsSentence(text string) bool {
	last, size := utf8.DecodeLastRuneInString(text)
	if strings.ContainsRune(`"”’»)`, last) {
		last, _ = utf8.DecodeLastRuneInString(text[:len(text)-size])
	}
	if last == '.' {
		return !abbreviation.MatchString(text[max(0, len(text)-8):])
	}
	return strings.ContainsRune("!?؟۔。", last)
}

var proclitic = regexp.MustCompile(`^[وف]?([بكل]|[بك]?ال|لل)?$`)

// Mentions returns where a spelling stands in text under the clitic rule, without overlaps.
func Mentions(text, name string) (starts []int) {
	for at := 0; name != ""; at++ {
		found := strings.Index(text[at:], name)
		if found < 0 {
			break
		}
		at += found
		next, _ := utf8.DecodeRuneInString(text[at+len(name):])
		if run := text[len(strings.TrimRightFunc(text[:at], spelling.IsWord)):at]; !spelling.IsWord(next) && proclitic.MatchString(run) {
			starts = append(starts, at)
			at += len(name) - 1
		}
	}
	return starts
}

// Word is text[Start:End].
type Word struct{ Start, End int }

// Words returns the runs of word characters, and each other visible character alone.
// A hyphen or apostrophe between two runs joins them, as in CoNLL, unless it touches one of the cuts.
func Words(text string, cuts ...int) (words []Word) {
	joinable := false // The last word could go on at this offset.
	for i, r := range text {
		_, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		next, _ := utf8.DecodeRuneInString(text[end:])
		joiner := joinable && strings.ContainsRune("-'’", r) && spelling.IsWord(next) && !slices.Contains(cuts, i) && !slices.Contains(cuts, end)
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
