package evidence

import (
	"bytes"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/topics"
)

// Reach is how many characters a passage has on either side of its match, unless its line ends first.
const Reach = 80

// page is a document as it is written, or a piece of one, which owns the matches that end in written[from:to].
type page struct {
	written  []byte
	from, to int
}

// pageOf returns one of a block's documents. A piece owns what the matcher counts for it.
func pageOf(b topics.Block, document int, form *language.Form) page {
	if b.Piece > 0 {
		from := form.Boundary(b.Text, b.From)
		return page{b.Text, from, max(from, form.Boundary(b.Text, b.To))}
	}
	written := b.Text[:b.Ends[document]]
	if document > 0 {
		written = written[b.Ends[document-1]:]
	}
	return page{written, 0, len(written)}
}

// passage returns a match with what is written around it.
func (p page) passage(spelling uint32, rank uint64, match language.Span) clickhouse.Passage {
	around := p.around(match)
	return clickhouse.Passage{
		Spelling: spelling, Rank: rank,
		Before: valid(p.written[around.Start:match.Start]), Match: valid(p.written[match.Start:match.End]), After: valid(p.written[match.End:around.End]),
	}
}

// key is a hash of the page and its place in its shard, from which the ranks of its passages are made.
func (p page) key(b topics.Block, document int) uint64 {
	return mix(mix(xxhash.Sum64(p.written[p.from:p.to])+uint64(b.Numbers[document])*golden) + uint64(b.Piece)*golden)
}

// around widens a span by Reach.
func (p page) around(span language.Span) language.Span {
	first, last := span.Start, span.End
	for range Reach {
		if r, size := utf8.DecodeLastRune(p.written[:first]); r != '\n' && r != '\r' {
			first -= size
		}
		if r, size := utf8.DecodeRune(p.written[last:]); r != '\n' && r != '\r' {
			last += size
		}
	}
	return language.Span{Start: first, End: last}
}

func valid(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	return string(bytes.ToValidUTF8(text, []byte("\uFFFD")))
}
