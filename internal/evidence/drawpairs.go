package evidence

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"caravan/clickhouse"
	"caravan/internal/language"
	"caravan/internal/language/sentence"
	"caravan/internal/matcher"
	"caravan/topics"
)

// pairInSentence says that a document's sentence holds a pair. Both are numbered from 0.
type pairInSentence struct {
	pair     uint32
	sentence int
}

// fromPairs appends the passages behind the pairs in one of a block's documents. sentenceEnds are offsets in the block.
func (d *draw) fromPairs(b topics.Block, document int, sentenceEnds []int, holders []pairInSentence, passages []clickhouse.Passage) []clickhouse.Passage {
	p, r, pairing := pageOf(b, document, d.form), d.attempts.of(b.Attempt), d.job.Pairing
	key, pageStart := p.key(b, document), 0
	if document > 0 {
		pageStart = b.Ends[document-1]
	}
	for _, h := range holders {
		pair, place := pairing.Pair(int(h.pair)), uint32(len(d.job.Spellings))+h.pair
		rank := mix(key + d.salt(pair.Text) + mix(xxhash.Sum64String(pair.Other)) + uint64(h.sentence)*golden)
		if !r.admits(place, rank) {
			continue
		}
		within := language.Span{Start: 0, End: len(p.written)}
		if h.sentence > 0 {
			within.Start = sentenceEnds[h.sentence-1] - pageStart
		}
		if h.sentence < len(sentenceEnds) {
			within.End = sentenceEnds[h.sentence] - pageStart
		}
		match, mate := d.nearestMentions(p, within, pair.Text, namesOf(pairing, pair.Other))
		passage := p.passage(place+1, rank, match)
		if both := (language.Span{Start: min(match.Start, mate.Start), End: max(match.End, mate.End)}); both.End-both.Start <= sentence.MaxBytes {
			around := p.around(both)
			passage.Before, passage.After = valid(p.written[around.Start:match.Start]), valid(p.written[match.End:around.End])
		}
		passage.Document, passage.URL = uint64(b.Numbers[document]), valid(b.URLs[document])
		passages = append(passages, passage)
	}
	return passages
}

// nearestMentions returns where a text and one of some names are written closest together, with nothing but part of a sentence between them.
func (d *draw) nearestMentions(p page, within language.Span, text string, names []string) (match, mate language.Span) {
	// A mention may reach out of the sentence, and what is around it says whether it is a word.
	from, to := max(0, within.Start-2*matcher.Margin), min(len(p.written), within.End+2*matcher.Margin)
	rewritten := d.form.Rewrite(p.written[from:to])
	mentionsOf := func(names ...string) (mentions []language.Span) {
		for _, name := range names {
			for found := range rewritten.Occurrences(d.form.Name(name), d.job.least, rewritten.Offset(within.Start-from)) {
				written := rewritten.Written(found)
				if written.Start+from >= within.End || len(mentions) == mostCompared {
					break
				}
				mentions = append(mentions, language.Span{Start: written.Start + from, End: written.End + from})
			}
		}
		return mentions
	}
	mates, least := mentionsOf(names...), uint(math.MaxUint)
	for _, a := range mentionsOf(text) {
		for _, b := range mates {
			// The gap between two that overlap is below zero, which as an unsigned number comes last.
			if gap := uint(max(a.Start-b.End, b.Start-a.End)); gap <= least {
				match, mate, least = a, b, gap
			}
		}
	}
	return match, mate
}

// mostCompared bounds the work on a sentence that is nothing but two names, over and over.
const mostCompared = 1000
