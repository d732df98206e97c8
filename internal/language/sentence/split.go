package sentence

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// marks end a sentence in any language, if a space follows them.
const marks = ".!?؟۔。"

// titles are the words whose full stop ends no sentence. Nor does that of a single letter.
var titles = []string{"Mr", "Mrs", "Ms", "Dr", "St", "Mt", "Jr", "Sr", "Prof", "No", "vs"}

// Splitter finds where sentences end. One ends at a line's end, after one of the language's own stops, or at a full stop,
// question or exclamation mark before a space, unless the stop follows an initial or a title. Closing quotes stay with their sentence.
type Splitter struct {
	stops  string
	mayEnd [256]bool // By the last byte of a character. Most text is passed over by this alone.
}

// NewSplitter takes the stops of a language's file.
func NewSplitter(stops string) *Splitter {
	s := &Splitter{stops: stops}
	for _, r := range "\r\n" + marks + stops {
		encoded := string(r)
		s.mayEnd[encoded[len(encoded)-1]] = true
	}
	return s
}

// Split returns the sentences of a text.
func Split(rules *language.Rules, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		for _, end := range append(NewSplitter(rules.Stops).AppendEnds(nil, []byte(text)), len(text)) {
			if sentence := strings.TrimSpace(text[start:end]); sentence != "" && !yield(sentence) {
				return
			}
			start = end
		}
	}
}

// AppendEnds appends the offset at which each of a text's sentences ends, in order. An offset may be repeated.
func (s *Splitter) AppendEnds(ends []int, text []byte) []int {
	for at := s.next(text, 0); at < len(text); at = s.next(text, at) {
		at++
		switch r, size := utf8.DecodeLastRune(text[:at]); {
		case r == '\n' || r == '\r':
			ends = append(ends, at-size)
		case strings.ContainsRune(s.stops, r):
			at = len(text) - len(bytes.TrimLeftFunc(text[at:], s.staysWithStop))
			ends = append(ends, at)
		case strings.ContainsRune(marks, r):
			next, width := utf8.DecodeRune(text[at:])
			if isCloser(next) {
				if after, _ := utf8.DecodeRune(text[at+width:]); unicode.Is(unicode.Zs, after) {
					ends = append(ends, at+width)
				}
			} else if unicode.Is(unicode.Zs, next) && (r != '.' || !endsInAbbreviation(text[:at-size])) {
				ends = append(ends, at)
			}
		}
	}
	return ends
}

// next returns the offset of the next byte that may end a sentence, or the text's length.
func (s *Splitter) next(text []byte, from int) int {
	for i, b := range text[from:] {
		if s.mayEnd[b] {
			return from + i
		}
	}
	return len(text)
}

func (s *Splitter) staysWithStop(r rune) bool {
	return strings.ContainsRune(s.stops, r) || unicode.In(r, unicode.Pe, unicode.Pf)
}

// isCloser is true of a quote or a closing bracket, in any of their typed forms.
func isCloser(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '"' || r == '\'' || r == '`' || r == ')'
	}
	plain, _ := spelling.TypedFor(r)
	return strings.ContainsAny(plain, `"')`)
}

// endsInAbbreviation takes the text before a full stop.
func endsInAbbreviation(text []byte) bool {
	const longest = 11 // In bytes: enough for a letter with a few accents.
	start := len(text)
	for start > 0 {
		r, size := utf8.DecodeLastRune(text[:start])
		if r == ' ' || r == '.' || r == '(' || r == '\n' || r == '\r' || (r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r)) {
			break
		}
		if start -= size; len(text)-start > longest {
			return false
		}
	}
	word := text[start:]
	first, size := utf8.DecodeRune(word)
	accents := bytes.TrimLeftFunc(word[size:], func(r rune) bool { return r >= 0x300 && r <= 0x36F })
	return (unicode.IsLetter(first) && len(accents) == 0) || slices.ContainsFunc(titles, func(title string) bool { return title == string(word) })
}
