package sentence

import (
	"bytes"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// marks end a sentence in any language, if a space follows them.
const marks = ".!?؟۔。"

// isTitle is true of the words whose full stop ends no sentence. Nor does that of a single letter.
func isTitle(word []byte) bool {
	switch string(word) {
	case "Mr", "Mrs", "Ms", "Dr", "St", "Mt", "Jr", "Sr", "Prof", "No", "vs":
		return true
	}
	return false
}

func isSpace(r rune) bool { return r == ' ' || (r >= utf8.RuneSelf && unicode.Is(unicode.Zs, r)) }

// Splitter finds where sentences end. One ends at a line's end, after one of the language's own stops, or at a full stop,
// question or exclamation mark before a space, unless the stop follows an initial or a title. Closing quotes stay with their sentence.
type Splitter struct {
	stops     string
	lastBytes byteSet // Of the characters that may end a sentence. Most text is passed over by these alone.
}

// NewSplitter takes the stops of a language's file.
func NewSplitter(stops string) *Splitter {
	s := &Splitter{stops: stops}
	for _, r := range "\r\n" + marks + stops {
		encoded := string(r)
		s.lastBytes.add(encoded[len(encoded)-1])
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
	at := 0 // How far it has read.
	for last := range s.lastBytes.in(text) {
		if last < at {
			continue
		}
		at = last + 1
		switch r, size := utf8.DecodeLastRune(text[:at]); {
		case r == '\n' || r == '\r':
			ends = append(ends, at-size)
		case strings.ContainsRune(s.stops, r):
			at = len(text) - len(bytes.TrimLeftFunc(text[at:], s.staysWithStop))
			ends = append(ends, at)
		case strings.ContainsRune(marks, r):
			next, width := utf8.DecodeRune(text[at:])
			if isCloser(next) {
				if after, _ := utf8.DecodeRune(text[at+width:]); isSpace(after) {
					ends = append(ends, at+width)
				}
			} else if isSpace(next) && (r != '.' || !endsInAbbreviation(text[:at-size])) {
				ends = append(ends, at)
			}
		}
	}
	return ends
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
	// Fast path: most sentences end in five plain letters or digits, which is more than any title has.
	if len(text) >= 5 {
		b := text[len(text)-5:]
		if min(b[0], b[1], b[2], b[3], b[4]) >= '0' && max(b[0], b[1], b[2], b[3], b[4]) < utf8.RuneSelf {
			return false
		}
	}
	const longest = 11 // In bytes: enough for a letter with a few accents.
	start := len(text)
	for start > 0 {
		r, size := utf8.DecodeLastRune(text[:start])
		if isSpace(r) || r == '.' || r == '(' || r == '\n' || r == '\r' {
			break
		}
		if start -= size; len(text)-start > longest {
			return false
		}
	}
	word := text[start:]
	first, size := utf8.DecodeRune(word)
	afterAccents := bytes.TrimLeftFunc(word[size:], func(r rune) bool { return r >= 0x300 && r <= 0x36F })
	return (len(afterAccents) == 0 && unicode.IsLetter(first)) || isTitle(word)
}
