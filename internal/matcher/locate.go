package matcher

import (
	"cmp"
	"slices"

	"caravan/internal/language"
)

// Mention is where a spelling occurs. Positions count the matcher's symbols from the start of the counted text, so they
// can be compared, but are no offsets in the text. A mention that starts in the text's surroundings starts below zero.
type Mention struct {
	Spelling   uint32
	Start, End int32
}

// Locator asks a Counter where some spellings are mentioned, and where some offsets of the text lie among those mentions.
type Locator struct {
	Wanted  []bool            // By spelling.
	Least   language.Standing // What makes a mention.
	Offsets []int             // In order. Each is after the start of the counted text, and not after its end.

	// What the Counter has found in the last text.
	Mentions  []Mention // In order of their ends.
	Positions []int32   // One for each offset.
}

// Locate makes AddDocuments fill a Locator from now on.
func (c *Counter) Locate(l *Locator) { c.locator = l }

// feedLocating is feed for text[from:to]. It stops at each of the locator's offsets, to note its position.
func (c *Counter) feedLocating(text []byte, from, to int) {
	for l := c.locator; l != nil && len(l.Positions) < len(l.Offsets) && l.Offsets[len(l.Positions)] <= to; {
		stop := min(to, max(from, c.form.Boundary(text, l.Offsets[len(l.Positions)])))
		c.feed(text[from:stop])
		from, l.Positions = stop, append(l.Positions, int32(c.position()-c.first))
	}
	c.feed(text[from:to])
}

// locate takes an occurrence of a text of some length, whose last symbol is a hit of the chunk.
func (c *Counter) locate(text owned, standing language.Standing, hit uint16, length uint32) {
	l, end := c.locator, int32(c.walked+int(hit)+1-c.first)
	if standing < l.Least {
		return
	}
	for _, index := range c.owners[text.first:text.end] {
		if l.Wanted[index] {
			l.Mentions = append(l.Mentions, Mention{index, end - int32(length), end})
		}
	}
}

// sort is needed only for substrings, since a chunk's hits inside words are taken after those that end one.
func (l *Locator) sort() {
	if l.Least == language.Substring {
		slices.SortStableFunc(l.Mentions, func(a, b Mention) int { return cmp.Compare(a.End, b.End) })
	}
}
