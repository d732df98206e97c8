package matcher

import (
	"math"
	"unicode/utf8"

	"caravan/internal/language"
)

const (
	pieceSize = 8 << 10 // The bytes that are decoded at once.
	pieceRoom = pieceSize + utf8.UTFMax + language.MaxCluster + decodeSlack

	// wordRest is more symbols than the clitics on one side of a match can take. A form writes a character as up to three.
	wordRest = 3*language.MaxClitics + 1

	notYet = math.MaxInt // In place of a position that has not been decoded.
)

// window is the symbols that a Counter is at. Text is decoded little more than a chunk ahead of the walk, so that they stay in the cache.
//
// A position counts symbols from the start of the text.
type window struct {
	symbols []byte
	kept    int // The symbols that stay from before the next chunk, which starts after them.
	filled  int // The end of the symbols that have been decoded.

	walked      int    // The position of the next chunk.
	state       uint32 // In which the walk enters it.
	first, last int    // The positions between which matches and words are counted.
}

// position returns that of the next symbol to be decoded.
func (w *window) position() int { return w.walked + w.filled - w.kept }

// add counts the text from an offset to the last of its documents' ends.
func (c *Counter) add(text []byte, from int, ends []int) {
	d := &c.documents
	d.ends = d.ends[:0]
	c.filled, c.walked, c.state, c.first, c.last = c.kept, 0, 0, notYet, notYet
	clear(c.symbols[:c.kept])

	from = c.form.Boundary(text, from)
	c.feed(text[:from])
	c.first = c.position()
	for i, end := range ends {
		end = max(from, c.form.Boundary(text, end))
		d.ends = append(d.ends, notYet)
		c.feedLocating(text, from, end)
		from, d.ends[i] = end, c.position()
	}
	c.last = c.position()
	c.feed(text[from:])

	for c.walked < c.last {
		clear(c.symbols[c.filled : max(c.filled, c.kept+c.kernel.size)+1])
		c.walkChunk()
	}
}

// feed decodes a text piece by piece, and walks each chunk once the rest of its last word is known.
func (c *Counter) feed(text []byte) {
	for len(text) > 0 {
		size := min(len(text), pieceSize)
		for extra := 1; extra < utf8.UTFMax && size < len(text) && !utf8.RuneStart(text[size]); extra++ {
			size++
		}
		size = c.form.Boundary(text, size)

		start := c.filled
		if c.judge != nil {
			c.filled = c.decodeWide(start, text[:size])
		} else {
			c.filled = c.decodeNarrow(start, text[:size])
		}
		if c.space != 0 {
			c.filled = c.joinSpaces(start, c.filled)
		}
		for c.filled >= c.kept+c.kernel.size+wordRest {
			c.walkChunk()
		}
		text = text[size:]
	}
}

// walkChunk counts the next chunk, and moves the window past it.
func (c *Counter) walkChunk() {
	size := c.kernel.size
	first, last := max(0, c.first-c.walked), min(size, c.last-c.walked)
	if first < last {
		c.words += c.countUnits(c.kept+first, c.kept+last)
	}

	c.state = c.walk((*[chunkSize]byte)(c.symbols[c.kept:]), c.state)
	hits := c.hits[:c.kernel.findHits(&c.states, size, &c.hits)]
	for len(hits) > 0 && int(hits[0]) < first {
		hits = hits[1:]
	}
	for len(hits) > 0 && int(hits[len(hits)-1]) >= last {
		hits = hits[:len(hits)-1]
	}
	c.deal(hits)

	rest := max(size, c.filled)
	if c.judge != nil {
		copy(c.judging.characters, c.judging.characters[size:rest])
	}
	c.filled, c.walked = copy(c.symbols, c.symbols[size:rest]), c.walked+size
}
