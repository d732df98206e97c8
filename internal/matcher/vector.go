package matcher

import (
	"unicode/utf8"

	"caravan/internal/language"
)

const (
	vectorSize = 32

	// In vectorTables, in place of a symbol.
	vectorDropped = 0x7E
	vectorStop    = 0x7F // The character is left to the slower paths.
)

// vectorDecoder decodes text up to the first character that the tables lack, or
// until less than a vector is left. It may stop after a lead byte.
type vectorDecoder func(tables *vectorTables, symbols, text *byte, length int) (read, written int)

// vectorTables has the symbols of ASCII, and of the two blocks of 64 two-byte
// characters that the spellings use most, which hold all of Arabic's or Russian's letters.
//
// A shuffle looks up 16 entries, so 128 take eight. An index is looked up in its
// own sixteen and all before it, and the results are XORed; so each holds its
// difference from the one before, twice over to fill a vector.
type vectorTables struct {
	ascii, blocks [8][vectorSize]byte
	leads         [2]byte

	// marks is the characters of the blocks that start no cluster. Two of those in a row may have to be sorted.
	// An index's low four bits choose a byte, and its high three the bit that is at that place in markBits.
	marks, markBits [vectorSize]byte
}

func newVectorTables(a *alphabet, frequency map[rune]int) (t vectorTables) {
	var use [0x800 >> 6]int
	for r, n := range frequency {
		if r < 0x800 {
			use[r>>6] += n
		}
	}
	var blocks [2]rune
	for i := range blocks {
		blocks[i] = 2
		for block := blocks[i]; int(block) < len(use); block++ {
			if use[block] > use[blocks[i]] {
				blocks[i] = block
			}
		}
		t.leads[i], use[blocks[i]] = 0xC0|byte(blocks[i]), -1
	}
	fill := func(table *[8][vectorSize]byte, character func(index rune) rune) {
		var previous [16]byte
		for index := range rune(128) {
			symbol := a.vectorSymbol(character(index))
			row, at := &table[index/16], index%16
			row[at], row[at+16], previous[at] = symbol^previous[at], symbol^previous[at], symbol
		}
	}
	fill(&t.ascii, func(index rune) rune { return index })
	inBlocks := func(index rune) rune { return blocks[index>>6]<<6 | index&63 }
	fill(&t.blocks, inBlocks)
	t.fillMarks(a.form, inBlocks)
	return t
}

// fillMarks leaves the set empty if no mark of the blocks is sorted, as when folding drops them all.
func (t *vectorTables) fillMarks(form *language.Form, inBlocks func(index rune) rune) {
	var marks [16]byte
	anySorted := false
	for index := range rune(128) {
		character := form.Of(inBlocks(index))
		anySorted = anySorted || character.Sorted
		if !character.Starts {
			marks[index%16] |= 1 << (index / 16)
		}
	}
	if !anySorted {
		clear(marks[:])
	}
	for i := range vectorSize {
		t.marks[i], t.markBits[i] = marks[i%16], 1<<(i%8)
	}
}

func (a *alphabet) vectorSymbol(r rune) byte {
	switch c, character := a.plane[r], a.form.Of(r); {
	case !character.Simple && !character.Sorted, c.len() > 1:
		return vectorStop
	case c.len() == 1:
		return byte(c)
	case r < utf8.RuneSelf: // A vector that is all ASCII is written with a symbol for each byte.
		return vectorStop
	}
	return vectorDropped
}
