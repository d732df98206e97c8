package evidence

import (
	"slices"
	"sort"

	"caravan/clickhouse"
	"caravan/internal/matcher"
	"caravan/topics"
)

// paired is a Tallier's memory for counting pairs.
type paired struct {
	counter *PairCounter
	locator matcher.Locator // Its offsets are the ends of each document's sentences, and then the document's own.
	lastOf  []int           // By document: the place of its own end among the offsets.
	piece   clickhouse.Piece
}

// markSentences tells the matcher, before it reads a block, where the sentences end.
func (t *Tallier) markSentences(b topics.Block) {
	p := t.paired
	offsets, start := p.locator.Offsets[:0], 0
	p.lastOf = p.lastOf[:0]
	for _, end := range b.Ends {
		if b.Piece > 0 { // Its surroundings say whether a sentence ends at its edge.
			offsets = slices.DeleteFunc(t.job.splitter.AppendEnds(offsets, b.Text), func(at int) bool { return at <= b.From || at > b.To })
		} else {
			first := len(offsets)
			offsets = t.job.splitter.AppendEnds(offsets, b.Text[start:end])
			for i := first; i < len(offsets); i++ {
				offsets[i] += start
			}
		}
		p.lastOf, offsets, start = append(p.lastOf, len(offsets)), append(offsets, end), end
	}
	p.locator.Offsets = offsets
}

// countPairs takes the mentions that the matcher has found in a block.
func (t *Tallier) countPairs(b topics.Block) {
	p := t.paired
	mentions, first := p.locator.Mentions, 0
	for document, last := range p.lastOf {
		offsets, positions := p.locator.Offsets[first:last], p.locator.Positions[first:last]
		end := p.locator.Positions[last]
		own := mentions[:sort.Search(len(mentions), func(i int) bool { return mentions[i].End > end })]
		mentions, first = mentions[len(own):], last+1

		var holders []pairInSentence
		var each func(uint32, int)
		if t.job.draw != nil {
			each = func(pair uint32, sentence int) { holders = append(holders, pairInSentence{pair, sentence}) }
		}
		if len(own) > 0 && (b.Piece == 0 || each != nil) {
			p.counter.add(own, positions, each)
		}
		if len(holders) > 0 {
			t.passages = t.job.draw.fromPairs(b, document, offsets, holders, t.passages)
		}
		if b.Piece > 0 {
			p.counter.Take() // It was counted only for its passages.
			p.piece = pieceOf(own, positions, end)
		}
	}
}

func pieceOf(mentions []matcher.Mention, sentenceEnds []int32, length int32) clickhouse.Piece {
	piece := clickhouse.Piece{Length: length, SentenceEnds: slices.Clone(sentenceEnds)}
	for _, m := range mentions {
		piece.Names, piece.Starts, piece.Ends = append(piece.Names, m.Spelling), append(piece.Starts, m.Start), append(piece.Ends, m.End)
	}
	return piece
}
