package matcher

import (
	"math/bits"
	"slices"
	"unicode/utf8"
	"unsafe"

	"caravan/internal/language"
)

// judge is for the scripts and rules that contexts cannot serve. Characters share columns, so that each
// takes one symbol however many there are. A hit is then only likely, and its characters are looked at.
type judge struct {
	alphabet *wideAlphabet
	texts    [][]rune // In step with the automaton's owners. Equal ones are together.
	lasts    []uint32 // For the first of some equal texts, where they end.
	sieves   []sieve  // By pattern.
	slots    []slot   // A hash table of the distinct texts.
}

// sieve has a bit for the last character, and for the one before it, of each spelling that may end where a pattern does.
type sieve struct{ last, previous uint64 }

// slot is a text's tail, its length, and its first owner. An empty one has no length.
type slot struct {
	tail          uint64
	length, owner uint32
}

const tailLength = 64 / runeBits

// tailOf packs the last characters of text[:end], but no more than length of them. There are tailLength to read.
func tailOf(text []rune, end, length uint32) uint64 {
	last := (*[tailLength]rune)(unsafe.Pointer(element(text, end-tailLength)))
	tail := uint64(last[0]) | uint64(last[1])<<runeBits | uint64(last[2])<<(2*runeBits)
	return tail >> (runeBits * (tailLength - min(length, tailLength)) & 63)
}

func (j *judge) home(tail uint64, pattern uint32) int {
	return int((tail+uint64(pattern))*golden>>40) & (len(j.slots) - 1)
}

// judging is a Counter's memory for it.
type judging struct {
	characters    []rune // In step with the symbols.
	piece         *piece
	before, after []byte      // The rest of a hit's word.
	tally         [][3]uint32 // By owner and standing.
	found         []uint32    // The owners whose tally is not all zero.
}

func (j *judge) index(spellings []string, owners []uint32, patterns []pattern) {
	for _, index := range owners {
		j.texts = append(j.texts, []rune(spellings[index]))
	}
	j.sieves, j.slots = make([]sieve, len(patterns)), make([]slot, 2<<bits.Len(uint(len(j.texts))))
	j.lasts = make([]uint32, len(j.texts))
	for number, p := range patterns {
		s := j.sieves[p.suffix]
		for owner := p.first; owner < p.end; owner = j.lasts[owner] {
			text := j.texts[owner]
			for j.lasts[owner] = owner + 1; j.lasts[owner] < p.end && slices.Equal(j.texts[j.lasts[owner]], text); {
				j.lasts[owner]++
			}
			patterns[number].isCertain = !slices.ContainsFunc(text, j.alphabet.isShared)
			tail := tailOf(append(make([]rune, tailLength), text...), tailLength+p.length, p.length)
			at := j.home(tail, uint32(number))
			for j.slots[at].length != 0 {
				at = (at + 1) & (len(j.slots) - 1)
			}
			j.slots[at] = slot{tail, p.length, owner}
			s.last |= 1 << (text[len(text)-1] & 63)
			if len(text) > 1 {
				s.previous |= 1 << (text[len(text)-2] & 63)
			} else {
				s.previous = ^uint64(0)
			}
		}
		j.sieves[number] = s
	}
}

func (c *Counter) harvestJudged() {
	j, m := c.judge, &c.judging
	for _, owner := range m.found {
		t := &m.tally[owner]
		clitic := t[language.Clitic] + t[language.Word]
		for same := owner; same < j.lasts[owner]; same++ {
			c.counts.add(c.owners[same], t[language.Substring]+clitic, t[language.Word], clitic)
		}
		*t = [3]uint32{}
	}
	m.found = m.found[:0]
}

// sift keeps the hits that pass their pattern's sieve, with its number. It does not branch on which do.
func (c *Counter) sift(at int, hits []uint16) []uint64 {
	before, sieves, table := c.judging.characters[at-1:], c.judge.sieves, c.table
	var n uint32
	for _, hit := range hits {
		number := *element(table, *element(c.states[:], uint32(hit))-1) & MaxSpellings
		s, previous, last := element(sieves, number), *element(before, uint32(hit)), *element(before, uint32(hit)+1)
		*element(c.wordEnds[:], n) = uint64(hit)<<32 | uint64(number)
		n += uint32(s.last >> (last & 63) & (s.previous >> (previous & 63)) & 1)
	}
	return c.wordEnds[:n]
}

// element is &list[i], unchecked.
func element[T any](list []T, i uint32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(list)), uintptr(i)*unsafe.Sizeof(list[0])))
}

// verify tallies each spelling that really ends at a hit.
func (c *Counter) verify(at int, hits []uint64) {
	j, m, symbols := c.judge, &c.judging, c.symbols
	hasClitics := len(c.form.Rules.Before)+len(c.form.Rules.After) > 0
	for _, hit := range hits {
		end := uint32(at) + uint32(hit>>32) + 1
		for number := uint32(hit); number != 0; number = element(c.patterns, number).suffix {
			p := element(c.patterns, number)
			start, owner, isSpelling := end-p.length, p.first, true
			if !p.isCertain {
				owner, isSpelling = j.lookUp(number, m.characters, start, end)
			}
			if !isSpelling {
				continue
			}
			before, next := *element(symbols, start-1), *element(symbols, end)
			joined := j.alphabet.joins(before, *element(symbols, start))&(before>>7) | j.alphabet.joins(*element(symbols, end-1), next)&(next>>7)
			standing := language.Word * language.Standing(joined^1)
			if hasClitics && joined != 0 && c.hasOnlyClitics(int(start), int(end)) {
				standing = language.Clitic
			}
			t := &m.tally[owner]
			if t[0]|t[1]|t[2] == 0 {
				m.found = append(m.found, owner)
			}
			t[standing]++
			if c.documents.each != nil {
				c.documents.note(owned{owner, j.lasts[owner]}, standing)
			}
			if c.locator != nil {
				c.locate(owned{owner, j.lasts[owner]}, standing, uint16(hit>>32), p.length)
			}
		}
	}
}

// lookUp returns the first owner of a pattern whose text is characters[start:end], if there is one.
func (j *judge) lookUp(pattern uint32, characters []rune, start, end uint32) (owner uint32, found bool) {
	length := end - start
	tail := tailOf(characters, end, length)
	for place := j.home(tail, pattern); j.slots[place].length != 0; place = (place + 1) & (len(j.slots) - 1) {
		s := &j.slots[place]
		if s.tail == tail && s.length == length && (length <= tailLength || memoryOf(j.texts[s.owner]) == memoryOf(characters[start:end])) {
			return s.owner, true
		}
	}
	return 0, false
}

// memoryOf lets characters be compared many at a time.
func memoryOf(text []rune) string {
	return unsafe.String((*byte)(unsafe.Pointer(unsafe.SliceData(text))), 4*len(text))
}

// hasOnlyClitics reports whether the word characters on either side of a match are clitics.
func (c *Counter) hasOnlyClitics(start, end int) bool {
	m, first, last := &c.judging, start, end
	for start-first < wordRest && c.symbols[first-1]&wordBit != 0 {
		first--
	}
	for last-end < wordRest && c.symbols[last]&wordBit != 0 {
		last++
	}
	m.before, m.after = appendText(m.before[:0], m.characters[first:start]), appendText(m.after[:0], m.characters[end:last])
	return c.form.Rules.AreClitics(m.before, m.after)
}

func appendText(dst []byte, characters []rune) []byte {
	for _, r := range characters {
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
