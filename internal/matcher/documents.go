package matcher

import (
	"sort"

	"caravan/internal/language"
)

// Found is a spelling that a document holds.
type Found struct {
	Spelling uint32
	N        [3]uint32 // Its occurrences of each language.Standing.
}

// Meeting returns how many of the occurrences have at least a standing.
func (f Found) Meeting(least language.Standing) (n uint32) {
	for _, each := range f.N[least:] {
		n += each
	}
	return n
}

// documents is a Counter's memory for telling them apart. Its work goes with the hits, so short documents cost no more than long ones.
type documents struct {
	each  func(document int, found []Found) // nil if they are not wanted.
	least language.Standing
	ends  []int // As positions in a window.
	at    int

	tally [][3]uint32 // By first owner.
	noted []owned     // Those whose tally is not all zero.
	found []Found
}

// owned is the range of owners that have one text.
type owned struct{ first, end uint32 }

// AddDocuments is Add for a text whose documents end at the given offsets, the last of which is Add's to. For each document in turn that has
// occurrences of at least a standing, it calls each with those. found is valid during the call.
func (c *Counter) AddDocuments(text []byte, from int, ends []int, least language.Standing, each func(document int, found []Found)) {
	d := &c.documents
	if d.tally == nil {
		d.tally = make([][3]uint32, len(c.owners))
	}
	d.each, d.least, d.at = each, least, 0
	if l := c.locator; l != nil {
		l.Mentions, l.Positions = l.Mentions[:0], l.Positions[:0]
		defer l.sort()
	}
	c.add(text, from, ends)
	c.endDocument()
	d.each = nil
}

// deal tallies the hits of a chunk, one document at a time.
func (c *Counter) deal(hits []uint16) {
	d := &c.documents
	for len(hits) > 0 {
		for c.walked+int(hits[0]) >= d.ends[d.at] {
			c.endDocument()
			d.at++
		}
		n := sort.Search(len(hits), func(i int) bool { return c.walked+int(hits[i]) >= d.ends[d.at] })
		c.tallyHits(hits[:n])
		hits = hits[n:]
	}
}

func (d *documents) note(text owned, standing language.Standing) {
	if standing < d.least {
		return
	}
	t := &d.tally[text.first]
	if t[0]|t[1]|t[2] == 0 {
		d.noted = append(d.noted, text)
	}
	t[standing]++
}

// noteHits takes the hits that record has just seen, and those of them that end a word, which it has left their contexts with.
func (c *Counter) noteHits(at int, hits []uint16, wordEnds []uint64) {
	for _, end := range wordEnds {
		c.noteSuffixes(uint32(end), context(end>>48), uint16(end>>32))
	}
	if c.documents.least > language.Substring && (c.locator == nil || c.locator.Least > language.Substring) {
		return
	}
	for _, hit := range hits {
		if c.symbols[at+int(hit)+1]&wordBit != 0 {
			c.noteSuffixes(c.table[c.states[hit]-1], followed, hit)
		}
	}
}

func (c *Counter) noteSuffixes(output uint32, around context, hit uint16) {
	for number := output & MaxSpellings; number != 0; {
		p := &c.patterns[number]
		standing := language.Standing(c.accepts[around%contexts])
		if around == boundary {
			standing = language.Word
		}
		c.documents.note(owned{p.first, p.end}, standing)
		if c.locator != nil {
			c.locate(owned{p.first, p.end}, standing, hit, p.length)
		}
		number, around = p.suffix, p.toSuffix.of(around)
	}
}

func (c *Counter) endDocument() {
	d := &c.documents
	if len(d.noted) == 0 {
		return
	}
	d.found = d.found[:0]
	for _, text := range d.noted {
		for _, index := range c.owners[text.first:text.end] {
			d.found = append(d.found, Found{index, d.tally[text.first]})
		}
		d.tally[text.first] = [3]uint32{}
	}
	d.noted = d.noted[:0]
	d.each(d.at, d.found)
}
