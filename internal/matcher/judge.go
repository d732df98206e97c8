package matcher

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// judge is for the scripts and rules that contexts cannot serve. Characters share columns, so that each
// takes one symbol however many there are. A hit is then only likely, and is looked at in the text.
type judge struct {
	rules    *language.Rules
	fold     bool
	alphabet *wideAlphabet
	texts    []string // In step with the automaton's owners. Equal ones are together.
	lasts    []uint32 // For the first of some equal texts, where they end.
	sieves   []sieve  // By pattern.
	slots    []slot   // A hash table of the distinct texts.
}

// sieve has a bit for the last byte of the last character, and of the one before it, of each spelling that may end where a pattern does.
type sieve struct{ last, previous uint64 }

// slot is a text's last eight bytes, its length, and its first owner. An empty one has no length.
type slot struct {
	tail          uint64
	length, owner uint32
}

func tailOf(text string, start, end int) uint64 {
	if end >= 8 {
		return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(text[end-8:end]), 8)) >> ((64 - 8*min(end-start, 8)) & 63)
	}
	var padded [8]byte
	copy(padded[:], text[start:end])
	return binary.LittleEndian.Uint64(padded[:])
}

func (j *judge) home(tail uint64, pattern uint32) int {
	return int((tail+uint64(pattern))*0x9E3779B97F4A7C15>>33) & (len(j.slots) - 1)
}

// judging is a Counter's memory for it.
type judging struct {
	folded []byte
	starts []uint32    // By symbol: where its character starts in the text.
	tally  [][3]uint32 // By owner and standing.
	found  []uint32    // The owners whose tally is not all zero.
}

func newJudge(spellings []string, rules *language.Rules, fold bool) (*judge, []encoded) {
	if fold {
		spellings = slices.Clone(spellings)
		for i, s := range spellings {
			spellings[i] = string(rules.AppendFolded(nil, []byte(s)))
		}
	}
	j := &judge{rules: rules, fold: fold, alphabet: newWideAlphabet(spellings, rules)}
	var sorted []encoded
	for i, s := range spellings {
		e := encoded{index: uint32(i)}
		for _, r := range s {
			e.symbols = append(e.symbols, j.alphabet.symbol(r))
		}
		if s != "" {
			sorted = append(sorted, e)
		}
	}
	slices.SortFunc(sorted, func(x, y encoded) int {
		return cmp.Or(bytes.Compare(x.symbols, y.symbols), cmp.Compare(spellings[x.index], spellings[y.index]))
	})
	for _, e := range sorted {
		j.texts = append(j.texts, strings.Clone(spellings[e.index])) // So that they lie together.
	}
	return j, sorted
}

func (j *judge) index(patterns []pattern) {
	j.sieves, j.slots = make([]sieve, len(patterns)), make([]slot, 2<<bits.Len(uint(len(j.texts))))
	j.lasts = make([]uint32, len(j.texts))
	for number, p := range patterns {
		s := j.sieves[p.suffix]
		for owner := p.first; owner < p.end; owner = j.lasts[owner] {
			text := j.texts[owner]
			for j.lasts[owner] = owner + 1; j.lasts[owner] < p.end && j.texts[j.lasts[owner]] == text; {
				j.lasts[owner]++
			}
			tail := tailOf(text, 0, len(text))
			at := j.home(tail, uint32(number))
			for j.slots[at].length != 0 {
				at = (at + 1) & (len(j.slots) - 1)
			}
			j.slots[at] = slot{tail, uint32(len(text)), owner}
			s.last |= 1 << (text[len(text)-1] & 63)
			previous := ^uint64(0)
			for i := range text {
				if i > 0 {
					previous = 1 << (text[i-1] & 63)
				}
			}
			s.previous |= previous
		}
		j.sieves[number] = s
	}
}

func (c *Counter) addJudging(text []byte, from, to int, ends []int) {
	j, m, d := c.judge, &c.judging, &c.documents
	if !j.fold {
		d.ends = append(d.ends, ends...)
		c.judgeAll(text, from, to)
		return
	}
	m.folded = j.rules.AppendFolded(m.folded[:0], text[:from])
	start := len(m.folded)
	for _, next := range ends {
		m.folded = j.rules.AppendFolded(m.folded, text[from:next])
		from, d.ends = next, append(d.ends, len(m.folded))
	}
	end := len(m.folded)
	m.folded = j.rules.AppendFolded(m.folded, text[to:])
	c.judgeAll(m.folded, start, end)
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

const (
	kept      = spelling.MaxLength + 1 // The symbols of a chunk that stay before the next.
	pieceSize = 8 << 10                // The bytes that are decoded at once.
)

// judgeAll decodes little more than a chunk ahead, so that a hit's text is still in the cache.
func (c *Counter) judgeAll(text []byte, from, to int) {
	j, symbols, starts := c.judge, c.symbols, c.judging.starts
	words, state := countWords, uint32(0)
	if j.rules.Unspaced() {
		words = countWordCharacters
	}
	symbols[kept-1] = otherColumn
	for at, n := 0, kept; at < to || n > kept; {
		for at < to && n <= kept+c.kernel.size {
			stop := min(to, at+pieceSize)
			if at < from {
				stop = min(stop, from)
			}
			next, end, invalid := j.alphabet.decode(c.kernel.decodeWide, symbols, starts, n, text[:to], at, stop)
			if at >= from {
				c.words, c.invalid = c.words+words(symbols[n-1:end]), c.invalid+uint32(invalid)
			}
			at, n, starts[end] = next, end, uint32(next)
		}
		size := min(n-kept, c.kernel.size)
		if at == to {
			clear(symbols[n : max(n, kept+c.kernel.size)+1])
		}
		state = c.walk((*[chunkSize]byte)(symbols[kept:]), state)
		hits := c.hits[:c.kernel.findHits(&c.states, c.kernel.size, &c.hits)]
		for len(hits) > 0 && int(starts[kept+hits[0]]) < from {
			hits = hits[1:]
		}
		if at == to && to < len(text) { // A match at the very end is judged by what follows.
			following, _ := utf8.DecodeRune(text[to:])
			symbols[n] = j.alphabet.symbol(following)
		}
		c.deal(hits, func(hit uint16) int { return int(starts[kept+hit]) }, func(hits []uint16) {
			c.verify(unsafe.String(unsafe.SliceData(text), len(text)), c.sift(text, hits))
		})
		copy(starts, starts[size:n+1])
		n = copy(symbols, symbols[size:n])
	}
}

// sift keeps the hits that pass their pattern's sieve, with its number. It does not branch on which do.
func (c *Counter) sift(text []byte, hits []uint16) []uint64 {
	starts, sieves, table := c.judging.starts[kept:], c.judge.sieves, c.table
	var n uint32
	for _, hit := range hits {
		number := *element(table, *element(c.states[:], uint32(hit))-1) & MaxSpellings
		s, start, end := element(sieves, number), *element(starts, uint32(hit)), *element(starts, uint32(hit)+1)
		*element(c.wordEnds[:], n) = uint64(hit)<<32 | uint64(number)
		n += uint32(s.last >> (*element(text, end-1) & 63) & (s.previous >> (*element(text, max(start, 1)-1) & 63)) & 1)
	}
	return c.wordEnds[:n]
}

// element is &list[i], unchecked.
func element[T any](list []T, i uint32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(list)), uintptr(i)*unsafe.Sizeof(list[0])))
}

// verify tallies each spelling that really ends at a hit.
func (c *Counter) verify(text string, hits []uint64) {
	j, m, symbols := c.judge, &c.judging, c.symbols
	hasClitics := len(j.rules.Before)+len(j.rules.After) > 0
	for _, hit := range hits {
		after := kept + uint32(hit>>32) + 1
		end := int(*element(m.starts, after))
		for number := uint32(hit); number != 0; number = element(c.patterns, number).suffix {
			first := after - element(c.patterns, number).length
			start := int(*element(m.starts, first))
			tail := tailOf(text, start, end)
			for at := j.home(tail, number); j.slots[at].length != 0; at = (at + 1) & (len(j.slots) - 1) {
				s := &j.slots[at]
				if s.tail != tail || int(s.length) != end-start || (s.length > 8 && j.texts[s.owner] != text[start:end]) {
					continue
				}
				before, next := *element(symbols, first-1), *element(symbols, after)
				joined := j.alphabet.joins(before, *element(symbols, first))&(before>>7) | j.alphabet.joins(*element(symbols, after-1), next)&(next>>7)
				standing := language.Word * language.Standing(joined^1)
				if hasClitics && joined != 0 {
					standing = j.rules.Judge(text, start, end)
				}
				t := &m.tally[s.owner]
				if t[0]|t[1]|t[2] == 0 {
					m.found = append(m.found, s.owner)
				}
				if t[standing]++; c.documents.each != nil {
					c.documents.note(owned{s.owner, j.lasts[s.owner]}, standing)
				}
				break
			}
		}
	}
}

// countWordCharacters counts the word symbols past the first symbol.
func countWordCharacters(symbols []byte) uint32 {
	n := 0
	for symbols = symbols[1:]; len(symbols) >= 8; symbols = symbols[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(symbols) & 0x8080808080808080)
	}
	for _, symbol := range symbols {
		n += int(symbol >> 7)
	}
	return uint32(n)
}
