package matcher

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"caravan/internal/language"
)

// judge is for the scripts and rules that contexts cannot serve. Characters share columns, so that each
// takes one symbol however many there are. A hit is then only likely, and is looked at in the text.
type judge struct {
	rules    *language.Rules
	fold     bool
	alphabet *wideAlphabet
	texts    []string // In step with the automaton's owners, and in order within a pattern.
	sieves   []sieve  // By pattern.
}

// sieve has a bit for the last byte of the last character, and of the one before it, of each spelling that may end where a pattern does.
type sieve struct{ last, previous uint64 }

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
	j := &judge{rules: rules, fold: fold, alphabet: newWideAlphabet(spellings)}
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
		j.texts = append(j.texts, spellings[e.index])
	}
	return j, sorted
}

func (j *judge) addSieves(patterns []pattern) {
	j.sieves = make([]sieve, len(patterns))
	for number, p := range patterns {
		s := j.sieves[p.suffix]
		for _, text := range j.texts[p.first:p.end] {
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

func (c *Counter) countJudging(text []byte, from, to int) {
	j, m := c.judge, &c.judging
	if j.fold {
		m.folded = j.rules.AppendFolded(m.folded[:0], text[:from])
		start := len(m.folded)
		m.folded = j.rules.AppendFolded(m.folded, text[from:to])
		end := len(m.folded)
		m.folded = j.rules.AppendFolded(m.folded, text[to:])
		text, from, to = m.folded, start, end
	}
	if c.makeRoom(to); len(m.starts) < len(c.symbols) {
		m.starts = make([]uint32, len(c.symbols))
	}
	first, _ := j.alphabet.decode(c.kernel.decodeWide, c.symbols, m.starts, padding, text[:from], 0)
	end, invalid := j.alphabet.decode(c.kernel.decodeWide, c.symbols, m.starts, first, text[:to], from)
	m.starts[end] = uint32(to)
	c.search(first, end, end, func(at int, hits []uint16) {
		c.verify(unsafe.String(unsafe.SliceData(text), len(text)), at, c.sift(text, at, hits))
	})

	for _, owner := range m.found {
		t := &m.tally[owner]
		c.counts.add(c.owners[owner], t[language.Substring]+t[language.Clitic]+t[language.Word], t[language.Word], t[language.Clitic]+t[language.Word])
		*t = [3]uint32{}
	}
	m.found, c.counts.InvalidBytes = m.found[:0], uint32(invalid)
	if j.rules.Unspaced() {
		c.counts.Words = countWordCharacters(c.symbols[first:end])
	} else {
		c.counts.Words = countWords(c.symbols[first-1 : end])
	}
}

// sift keeps the hits that pass their pattern's sieve, with its number. It does not branch on which do.
func (c *Counter) sift(text []byte, at int, hits []uint16) []uint64 {
	starts, sieves, table := c.judging.starts[at:], c.judge.sieves, c.table
	var n uint64
	for _, hit := range hits {
		number := table[c.states[hit]-1] & MaxSpellings
		s, start := &sieves[number], starts[hit]
		c.wordEnds[n] = uint64(hit)<<32 | uint64(number)
		n += s.last >> (text[starts[hit+1]-1] & 63) & (s.previous >> (text[max(start, 1)-1] & 63)) & 1
	}
	return c.wordEnds[:n]
}

// verify tallies each spelling that really ends at a hit.
func (c *Counter) verify(text string, at int, hits []uint64) {
	j, m := c.judge, &c.judging
	for _, hit := range hits {
		after := at + int(hit>>32) + 1
		end := int(m.starts[after])
		for number := uint32(hit); number != 0; number = c.patterns[number].suffix {
			p := &c.patterns[number]
			start := int(m.starts[after-int(p.length)])
			found, owner := text[start:end], p.first
			if p.end-owner > 4 {
				skipped, _ := slices.BinarySearch(j.texts[owner:p.end], found)
				owner += uint32(skipped)
			}
			for last := min(p.end, owner+4); owner < last && j.texts[owner] != found; {
				owner++
			}
			for ; owner < p.end && j.texts[owner] == found; owner++ {
				if m.tally[owner] == [3]uint32{} {
					m.found = append(m.found, owner)
				}
				m.tally[owner][j.rules.Judge(text, start, end)]++
			}
		}
	}
}

func countWordCharacters(symbols []byte) uint32 {
	n := 0
	for ; len(symbols) >= 8; symbols = symbols[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(symbols) & 0x8080808080808080)
	}
	for _, symbol := range symbols {
		n += int(symbol >> 7)
	}
	return uint32(n)
}
