package evidence

import (
	"bytes"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"caravan/clickhouse"
	"caravan/internal/language"
)

// Reach is how many characters a passage has on either side of its match, unless its line ends first.
const Reach = 80

// page is a document, or a piece of one, which owns the matches that end in raw[from:to].
type page struct {
	raw      []byte
	from, to int

	text    string // As it is matched.
	offsets []int  // If that is folded: for each of its bytes and its end, where that character is in raw.
}

func (p *page) open(fold *language.Rules) {
	if fold == nil {
		p.text = string(p.raw)
		return
	}
	folded := make([]byte, 0, len(p.raw))
	p.offsets = make([]int, 0, len(p.raw)+1)
	for at := 0; at < len(p.raw); {
		_, size := utf8.DecodeRune(p.raw[at:])
		for folded = fold.AppendFolded(folded, p.raw[at:at+size]); len(p.offsets) < len(folded); {
			p.offsets = append(p.offsets, at)
		}
		at += size
	}
	p.text, p.offsets = string(folded), append(p.offsets, len(p.raw))
	p.from, _ = slices.BinarySearch(p.offsets, p.from)
	p.to, _ = slices.BinarySearch(p.offsets, p.to)
}

// occurrences returns the ranges of text that a spelling has, overlapping ones too.
func (p *page) occurrences(rules *language.Rules, spelling string, least language.Standing) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for at := max(0, p.from-len(spelling)+1); ; at++ {
			found := strings.Index(p.text[at:p.to], spelling)
			if at += found; found < 0 || (rules.Judge(p.text, at, at+len(spelling)) >= least && !yield(at, at+len(spelling))) {
				return
			}
		}
	}
}

// passage takes a range of text, and gives it as it is written.
func (p *page) passage(spelling uint32, rank uint64, start, end int) clickhouse.Passage {
	if p.offsets != nil {
		start, end = p.offsets[start], p.offsets[end]
	}
	first, last := start, end
	for range Reach {
		if r, size := utf8.DecodeLastRune(p.raw[:first]); r != '\n' && r != '\r' {
			first -= size
		}
		if r, size := utf8.DecodeRune(p.raw[last:]); r != '\n' && r != '\r' {
			last += size
		}
	}
	return clickhouse.Passage{Spelling: spelling, Rank: rank, Before: valid(p.raw[first:start]), Match: valid(p.raw[start:end]), After: valid(p.raw[end:last])}
}

func valid(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	return string(bytes.ToValidUTF8(text, []byte("\uFFFD")))
}
