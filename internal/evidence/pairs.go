package evidence

import (
	"cmp"
	"math"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/matcher"
)

// The two ways to count a pair.
const (
	byName = iota
	byAnyName
)

// Pairs is a compiled clickhouse.Pairing. A side is the text or the other of some pairs. The texts are numbered first, and then the others.
type Pairs struct {
	names      []string // All that the job looks for: its own spellings, and then the further names of the sides.
	sidesOf    [2]lists // By way to count, and by name.
	hasAliases bool

	texts, sides uint32
	firstPair    []uint32 // By text, and one more. A text's pairs end where the next one's start.
	textOf       []uint32 // By pair.
	otherOf      []uint32 // By pair: its other, from 0. A text's are in order.
	hasAnywhere  bool     // Text 0 is clickhouse.Anywhere.
}

// lists holds many short ones end to end, where they take a quarter of the cache that a slice each would.
type lists struct{ starts, items []uint32 }

func joined(all [][]uint32) lists {
	l := lists{starts: make([]uint32, 1, len(all)+1)}
	for _, list := range all {
		l.items = append(l.items, list...)
		l.starts = append(l.starts, uint32(len(l.items)))
	}
	return l
}

func (l *lists) at(i uint32) []uint32 { return l.items[l.starts[i]:l.starts[i+1]] }

// CompilePairs takes a job that has a pairing.
func CompilePairs(job clickhouse.Job) *Pairs {
	stored := job.Pairing
	p := &Pairs{names: slices.Clone(job.Spellings), hasAliases: len(stored.TextAliases)+len(stored.OtherAliases) > 0}
	placeOf := make(map[string]int, len(p.names))
	for i, name := range p.names {
		placeOf[name] = i
	}
	sidesOf := [2][][]uint32{make([][]uint32, len(p.names)), make([][]uint32, len(p.names))}
	tie := func(way int, names []string) {
		for _, name := range names {
			if _, isKnown := placeOf[name]; !isKnown {
				placeOf[name], p.names = len(p.names), append(p.names, name)
				sidesOf = [2][][]uint32{append(sidesOf[byName], nil), append(sidesOf[byAnyName], nil)}
			}
			sidesOf[way][placeOf[name]] = append(sidesOf[way][placeOf[name]], p.sides)
		}
	}
	addSide := func(names, aliases []string) {
		tie(byName, names)
		tie(byAnyName, slices.Concat(names, aliases))
		p.sides++
	}

	for _, text := range stored.Texts {
		if text == clickhouse.Anywhere {
			p.hasAnywhere = true
			addSide(nil, nil)
		} else {
			addSide([]string{text}, stored.TextAliases[text])
		}
	}
	p.texts, p.textOf, p.otherOf = p.sides, stored.PairText, stored.PairOther
	for _, other := range stored.Others {
		addSide(namesOf(stored, other), stored.OtherAliases[other])
	}
	p.sidesOf = [2]lists{joined(sidesOf[byName]), joined(sidesOf[byAnyName])}
	for text := range p.texts + 1 {
		first, _ := slices.BinarySearch(stored.PairText, text)
		p.firstPair = append(p.firstPair, uint32(first))
	}
	return p
}

// namesOf returns what a value is looked for as.
func namesOf(p *clickhouse.Pairing, other string) []string {
	if names, ok := p.OtherNames[other]; ok {
		return names
	}
	return []string{other}
}

// wanted says of each name whether it is a side's.
func (p *Pairs) wanted() []bool {
	wanted := make([]bool, len(p.names))
	for name := range wanted {
		wanted[name] = len(p.sidesOf[byAnyName].at(uint32(name))) > 0
	}
	return wanted
}

// reach is the earliest end and the latest start among a side's mentions in a document or a sentence.
// Two sides have mentions that do not overlap just if the earliest end of one is not after the latest start of the other.
type reach struct{ firstEnd, lastStart int32 }

var noReach = reach{math.MaxInt32, math.MinInt32}

func (r reach) isApartFrom(other reach) bool {
	return r.firstEnd <= other.lastStart || other.firstEnd <= r.lastStart
}

// inSentence is what a sentence has of a mention. One that spans the end of a sentence, as "Warner Bros. Pictures" does, has
// its start in one and its end in another. So two mentions share a sentence if none ends between them.
type inSentence struct {
	sentence int
	side     uint32
	reach
}

// PairCounter counts the pairs of whole documents. Its work goes with their mentions.
type PairCounter struct {
	*Pairs
	counts clickhouse.PairCounts
	rowOf  []uint32 // By pair: its place in counts, from 1.

	round    uint64   // One for each document and way to count.
	pairedIn []uint64 // By side: the last round in which it was in a pair.

	// Of the document or the sentence in hand.
	reaches               []reach // By side.
	heldTexts, heldOthers []uint32
	isHeld                []bool // By other. Unlike reaches, it fits the nearest cache.
	found                 []uint32
	sentences             []inSentence
}

// Counter returns an empty one.
func (p *Pairs) Counter() *PairCounter {
	return &PairCounter{
		Pairs: p, rowOf: make([]uint32, len(p.otherOf)), pairedIn: make([]uint64, p.sides),
		reaches: slices.Repeat([]reach{noReach}, int(p.sides)), isHeld: make([]bool, p.sides-p.texts),
	}
}

// add counts a document. If each is not nil, it is called for each pair and sentence that holds it by name.
func (c *PairCounter) add(mentions []matcher.Mention, sentenceEnds []int32, each func(pair uint32, sentence int)) {
	c.addBy(byName, mentions, sentenceEnds, each)
	if c.hasAliases {
		c.addBy(byAnyName, mentions, sentenceEnds, nil)
	}
}

func (c *PairCounter) addBy(way int, mentions []matcher.Mention, sentenceEnds []int32, each func(pair uint32, sentence int)) {
	documents, sentences := &c.counts.Documents, &c.counts.Sentences
	if way == byAnyName {
		documents, sentences = &c.counts.DocumentsAliases, &c.counts.SentencesAliases
	}
	if c.hasAnywhere {
		c.hold(0, reach{math.MinInt32, math.MinInt32})
	}
	for _, m := range mentions {
		for _, side := range c.sidesOf[way].at(m.Spelling) {
			c.hold(side, reach{m.End, m.Start})
		}
	}
	// Only a side of one of the document's pairs can be in a sentence's.
	c.round++
	hasPairs := false
	for _, pair := range c.takeHeld() {
		row := c.row(pair)
		if (*documents)[row]++; !c.hasAnywhere || c.textOf[pair] > 0 {
			hasPairs, c.pairedIn[c.textOf[pair]], c.pairedIn[c.texts+c.otherOf[pair]] = true, c.round, c.round
		}
	}
	if !hasPairs {
		return
	}
	c.deal(way, mentions, sentenceEnds)
	for i, m := range c.sentences {
		c.hold(m.side, m.reach)
		if i+1 < len(c.sentences) && c.sentences[i+1].sentence == m.sentence {
			continue
		}
		for _, pair := range c.takeHeld() {
			row := c.row(pair)
			if (*sentences)[row]++; each != nil {
				each(pair, m.sentence)
			}
		}
	}
}

// deal gives each mention of a side that is paired in the document to its sentences.
func (c *PairCounter) deal(way int, mentions []matcher.Mention, sentenceEnds []int32) {
	c.sentences = c.sentences[:0]
	last, isInOrder := 0, true
	for _, m := range mentions {
		for _, side := range c.sidesOf[way].at(m.Spelling) {
			if c.pairedIn[side] != c.round {
				continue
			}
			for last < len(sentenceEnds) && sentenceEnds[last] < m.End {
				last++
			}
			first := last
			for first > 0 && sentenceEnds[first-1] > m.Start {
				first--
			}
			if first == last {
				c.sentences = append(c.sentences, inSentence{last, side, reach{m.End, m.Start}})
				continue
			}
			isInOrder = false
			c.sentences = append(c.sentences, inSentence{first, side, reach{noReach.firstEnd, m.Start}}, inSentence{last, side, reach{m.End, noReach.lastStart}})
		}
	}
	if !isInOrder {
		slices.SortFunc(c.sentences, func(a, b inSentence) int { return cmp.Compare(a.sentence, b.sentence) })
	}
}

func (c *PairCounter) hold(side uint32, mention reach) {
	r := &c.reaches[side]
	switch {
	case *r != noReach:
	case side < c.texts:
		c.heldTexts = append(c.heldTexts, side)
	default:
		c.heldOthers, c.isHeld[side-c.texts] = append(c.heldOthers, side-c.texts), true
	}
	*r = reach{min(r.firstEnd, mention.firstEnd), max(r.lastStart, mention.lastStart)}
}

// takeHeld returns the pairs among the sides that are held, and lets go of those. The result is valid until the next call.
func (c *PairCounter) takeHeld() []uint32 {
	const searchCost = 8 // Of a binary search, in looks at one pair.
	c.found = c.found[:0]
	ofOther := c.reaches[c.texts:]
	for _, text := range c.heldTexts {
		own, first := c.reaches[text], c.firstPair[text]
		others := c.otherOf[first:c.firstPair[text+1]]
		// It goes through the shorter of the two lists: the text's pairs, or the others that are held.
		if len(others) <= searchCost*len(c.heldOthers) {
			for i, other := range others {
				if c.isHeld[other] && own.isApartFrom(ofOther[other]) {
					c.found = append(c.found, first+uint32(i))
				}
			}
		} else {
			for _, other := range c.heldOthers {
				if i, isPair := slices.BinarySearch(others, other); isPair && own.isApartFrom(ofOther[other]) {
					c.found = append(c.found, first+uint32(i))
				}
			}
		}
		c.reaches[text] = noReach
	}
	for _, other := range c.heldOthers {
		ofOther[other], c.isHeld[other] = noReach, false
	}
	c.heldTexts, c.heldOthers = c.heldTexts[:0], c.heldOthers[:0]
	return c.found
}

// row returns a pair's place in the counts, which it makes if there is none.
func (c *PairCounter) row(pair uint32) uint32 {
	if c.rowOf[pair] == 0 {
		n := &c.counts
		n.Pair, n.Documents, n.Sentences = append(n.Pair, pair+1), append(n.Documents, 0), append(n.Sentences, 0)
		n.DocumentsAliases, n.SentencesAliases = append(n.DocumentsAliases, 0), append(n.SentencesAliases, 0)
		c.rowOf[pair] = uint32(len(n.Pair))
	}
	return c.rowOf[pair] - 1
}

// Take returns the counts of all that has been added since the last time.
func (c *PairCounter) Take() clickhouse.PairCounts {
	counts := c.counts
	for _, place := range counts.Pair {
		c.rowOf[place-1] = 0
	}
	c.counts = clickhouse.PairCounts{}
	return counts
}

// AddPieces counts a long document from all its pieces, in order.
func (c *PairCounter) AddPieces(pieces []clickhouse.Piece) {
	var mentions []matcher.Mention
	var sentenceEnds []int32
	var before int32 // The length of the earlier pieces.
	for _, piece := range pieces {
		for i, name := range piece.Names {
			mentions = append(mentions, matcher.Mention{Spelling: name, Start: before + piece.Starts[i], End: before + piece.Ends[i]})
		}
		for _, end := range piece.SentenceEnds {
			sentenceEnds = append(sentenceEnds, before+end)
		}
		before += piece.Length
	}
	c.add(mentions, sentenceEnds, nil)
}
