package matcher

const (
	vectorSize = 32

	// In vectorTables, in place of a symbol.
	vectorDropped = 0x7E
	vectorStop    = 0x7F // The character takes several symbols.
)

// vectorDecoder decodes whole vectors of text for as long as they hold only
// characters that the tables have. It may stop after a lead byte.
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
			c := a.plane[character(index)]
			symbol := [...]byte{vectorDropped, byte(c), vectorStop}[min(c.len(), 2)]
			row, at := &table[index/16], index%16
			row[at], row[at+16], previous[at] = symbol^previous[at], symbol^previous[at], symbol
		}
	}
	fill(&t.ascii, func(index rune) rune { return index })
	fill(&t.blocks, func(index rune) rune { return blocks[index>>6]<<6 | index&63 })
	return t
}
