package matcher

import (
	"encoding/binary"
	"math/bits"
	"unsafe"
)

// Counts is what one text holds. The four slices are parallel, with an element
// for each spelling that occurs, in no particular order.
type Counts struct {
	Spelling  []uint32 // An index into the dictionary.
	Substring []uint32
	Word      []uint32
	Clitic    []uint32

	Words uint32 // Runs of word characters or, in a language with no spaces, those characters.
}

func (c *Counts) add(index, substring, word, clitic uint32) {
	c.Spelling, c.Substring = append(c.Spelling, index), append(c.Substring, substring)
	c.Word, c.Clitic = append(c.Word, word), append(c.Clitic, clitic)
}

// Counter is the working memory for counting with an Automaton. It is not safe for concurrent use.
type Counter struct {
	*Automaton
	window
	kernel    kernel
	states    [chunkSize]uint32
	hits      [chunkSize + 64]uint16
	wordEnds  [chunkSize]uint64  // The position and the output of the hits that end a word.
	tally     [][contexts]uint32 // By pattern, for the places where it is the longest match.
	touched   []byte             // By pattern: 1 where its tally is not all zero.
	judging   judging
	documents documents
	locator   *Locator // nil if mentions are not wanted.
	clusters  clusters
	cluster   []rune // The one that is being decoded.
	counts    Counts
	words     uint32
}

// NewCounter returns a Counter with the fastest code that this processor can run.
func (a *Automaton) NewCounter() *Counter {
	c := &Counter{Automaton: a, kernel: a.fastestKernel()}
	c.kept = int(a.patterns[len(a.patterns)-1].length) + wordRest
	room := c.kept + chunkSize + wordRest + decodeSlack
	if a.judge != nil {
		c.symbols = make([]byte, room+pieceRoom)
		c.judging = judging{characters: make([]rune, len(c.symbols)), piece: new(piece), tally: make([][3]uint32, len(a.owners))}
	} else {
		c.symbols = make([]byte, room+pieceRoom*a.alphabet.longest)
		c.tally, c.touched = make([][contexts]uint32, len(a.patterns)), make([]byte, (len(a.patterns)+7)&^7)
	}
	return c
}

// Count counts the matches that end, and the words that start, in text[from:to];
// the rest of text is only their surroundings. Both offsets lie between
// characters, and one inside a cluster moves to its end. The result is valid until the next call.
func (c *Counter) Count(text []byte, from, to int) *Counts {
	c.Add(text, from, to)
	return c.Take()
}

// Take returns the counts of all that has been added since the last time, which must be under 4 GiB.
func (c *Counter) Take() *Counts {
	out := &c.counts
	out.Spelling, out.Substring, out.Word, out.Clitic = out.Spelling[:0], out.Substring[:0], out.Word[:0], out.Clitic[:0]
	out.Words, c.words = c.words, 0
	if c.judge != nil {
		c.harvestJudged()
	} else {
		c.harvest()
	}
	return out
}

// Add is the first half of Count.
func (c *Counter) Add(text []byte, from, to int) { c.add(text, from, []int{to}) }

// tallyHits takes some of a chunk's hits, which are all in one document.
func (c *Counter) tallyHits(hits []uint16) {
	at := c.kept
	if c.judge != nil {
		c.verify(at, c.sift(at, hits))
		return
	}
	wordEnds := c.record(at, hits)
	if c.documents.each != nil {
		c.noteHits(at, hits, wordEnds)
	}
}

// record adds one to the tally of the longest pattern at each hit, under its
// context. Neither loop has a branch: whether a match ends a word cannot be predicted.
// It returns those that do: each has its context above bit 48, its hit above bit 32, and below that its output.
func (c *Counter) record(at int, hits []uint16) []uint64 {
	table := unsafe.Pointer(unsafe.SliceData(c.table))
	tally := unsafe.Pointer(unsafe.SliceData(c.tally))
	touched := unsafe.Pointer(unsafe.SliceData(c.touched))
	after := unsafe.Pointer(&c.symbols[at+1])
	cell := func(output uint32, around context) *uint32 {
		return (*uint32)(unsafe.Add(tally, (uintptr(output&MaxSpellings)*uintptr(contexts)+uintptr(around))*4))
	}

	// Most matches have a word character after them, and then what is before them is of no account.
	var ends uintptr
	for _, hit := range hits {
		state := *(*uint32)(unsafe.Add(unsafe.Pointer(&c.states), uintptr(hit)*4))
		output := *(*uint32)(unsafe.Add(table, uintptr(state-1)*4))
		isFollowed := uint32(*(*byte)(unsafe.Add(after, hit)) >> 7)
		*cell(output, followed) += isFollowed
		*(*byte)(unsafe.Add(touched, output&MaxSpellings)) = 1
		*(*uint64)(unsafe.Add(unsafe.Pointer(&c.wordEnds), ends*8)) = uint64(hit)<<32 | uint64(output)
		ends += uintptr(isFollowed ^ 1)
	}
	steps := &c.steps
	for i, end := range c.wordEnds[:ends] {
		output := uint32(end)
		before := (*[lookBehind]byte)(unsafe.Add(after, int(end>>32)-int(output>>patternBits)-lookBehind))
		field := steps[before[0]] >> (insideWord * contextBits)
		field = steps[before[1]] >> (field & 63)
		field = steps[before[2]] >> (field & 63)
		field = steps[before[3]] >> (field & 63)
		field = steps[before[4]] >> (field & 63)
		around := field & 63 * 43 >> 8 // 43/256 divides by contextBits.
		*cell(output, context(around))++
		c.wordEnds[i] = uint64(around)<<48 | end
	}
	return c.wordEnds[:ends]
}

// harvest turns the tallies into counts and clears them. Going from the longest
// pattern to the shortest, each passes its tally on to its suffix, which matched there too.
func (c *Counter) harvest() {
	out, accepts := &c.counts, &c.accepts
	for group := len(c.touched) - 8; group >= 0; {
		marks := binary.LittleEndian.Uint64(c.touched[group:])
		if marks == 0 {
			group -= 8
			continue
		}
		number := group + (bits.Len64(marks)-1)/8
		p, t := &c.patterns[number], &c.tally[number]
		clitic := t[0] + t[1]*accepts[1] + t[2]*accepts[2] + t[3]*accepts[3] + t[4]*accepts[4] + t[5]*accepts[5]
		for _, index := range c.owners[p.first:p.end] {
			out.add(index, t[0]+t[1]+t[2]+t[3]+t[4]+t[5]+t[insideWord]+t[followed], t[boundary], clitic)
		}
		if p.suffix != 0 {
			suffix := &c.tally[p.suffix]
			for around, n := range t {
				suffix[p.toSuffix.of(context(around))%contexts] += n
			}
			c.touched[p.suffix] = 1
		}
		*t, c.touched[number] = [contexts]uint32{}, 0
	}
}
