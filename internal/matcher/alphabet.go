package matcher

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// A symbol is one byte: a column of the transition table, and a bit that says
// whether the character it came from is a word character.
const (
	wordBit     = 0x80
	columnMask  = 0x7F
	otherColumn = 0 // Every character that no spelling has.

	// A character too rare for a column of its own is written as a lead and some
	// digits. Leads and digits have their own columns, so no match starts inside one.
	escapeLeads = 4
	escapeBase  = 8

	columns = rowSize - 1
)

// code is the symbols of one character: up to seven in the low bytes, and their number in the top one.
type code uint64

func (c code) len() int { return int(c >> 56) }

func (c code) append(symbol byte) code { return c + code(symbol)<<(8*c.len()) + 1<<56 }

// An entry of alphabet.short is a code in 32 bits: three symbols and their number, or slowEntry.
const (
	shortSymbols = 3
	slowEntry    = 1 << 31
	leadRows     = 0xE0 - 0xC2
)

// alphabet turns characters into symbols, and puts them in a form on the way.
type alphabet struct {
	form    *language.Form
	known   map[rune]code // For the characters of the spellings and proclitics.
	longest int           // The most symbols that a character takes.
	plane   []code        // By character as written, for U+0000 to U+FFFF.

	// One- and two-byte characters decode without a branch: short[row[previous]+current].
	// Row 0 follows a whole character, and each two-byte lead has a row of its own.
	row   [256]uint32
	short [(1 + leadRows) * 256]uint32

	vector vectorTables
}

// newAlphabet gives the most frequent characters the first columns, which share a cache line. The spellings are in the form.
func newAlphabet(spellings []string, form *language.Form, procliticLetters []rune) *alphabet {
	a := &alphabet{form: form, known: map[rune]code{}, plane: make([]code, 1<<16)}
	frequency := map[rune]int{}
	for _, r := range procliticLetters {
		frequency[r] = 0
	}
	for _, s := range spellings {
		for _, r := range s {
			frequency[r]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(frequency), func(x, y rune) int {
		return cmp.Or(frequency[y]-frequency[x], int(x-y))
	})

	free := columns - 1
	if len(ranked) > free {
		free -= escapeLeads + escapeBase
	}
	// Some always get a column: proclitics, because the context of a match is read symbol by symbol,
	// and spaces, digits and punctuation, because text has far more of them than spellings do.
	assured := func(r rune) bool {
		return slices.Contains(procliticLetters, r) || strings.ContainsRune(` 0123456789.,"()`, r)
	}
	for _, r := range ranked {
		if assured(r) {
			free--
		}
	}
	var rare []rune
	column := byte(otherColumn + 1)
	for _, r := range ranked {
		if !assured(r) {
			if free == 0 {
				rare = append(rare, r)
				continue
			}
			free--
		}
		a.known[r] = code(0).append(column | wordFlag(r))
		column++
	}
	a.escape(rare, column)
	a.fillTables()
	a.vector = newVectorTables(a, frequency)
	return a
}

func (a *alphabet) escape(rare []rune, firstLead byte) {
	perLead := 1
	for a.longest = 1; len(rare) > escapeLeads*perLead; a.longest++ {
		perLead *= escapeBase
	}
	for i, r := range rare {
		c := code(0).append((firstLead + byte(i/perLead)) | wordFlag(r))
		for unit := perLead / escapeBase; unit > 0; unit /= escapeBase {
			c = c.append((firstLead + escapeLeads + byte(i/unit%escapeBase)) | wordFlag(r))
		}
		a.known[r] = c
	}
}

func (a *alphabet) fillTables() {
	for r := range a.plane {
		a.plane[r] = a.encode(a.form.Of(rune(r)).Becomes)
	}
	for i := range a.short {
		a.short[i] = slowEntry
	}
	for r := range rune(0x800) {
		at := uint32(r)
		if r >= utf8.RuneSelf {
			lead, last := 0xC0|uint32(r>>6), 0x80|uint32(r&0x3F)
			a.row[lead] = (lead - 0xC2 + 1) * 256
			a.short[lead] = 0
			at = a.row[lead] + last
		}
		if c := a.plane[r]; c.len() <= shortSymbols && a.form.Of(r).Simple {
			a.short[at] = uint32(c) | uint32(c.len())<<24
		}
	}
}

// encode returns the symbols of a character that is in the form, or none for spelling.Dropped.
func (a *alphabet) encode(r rune) code {
	if r == spelling.Dropped {
		return 0
	}
	if c, ok := a.known[r]; ok {
		return c
	}
	return code(0).append(otherColumn | wordFlag(r))
}

// encodeWritten returns the symbols of a simple character as it is written.
func (a *alphabet) encodeWritten(r rune) code {
	if int(r) < len(a.plane) {
		return a.plane[r]
	}
	return a.encode(a.form.Of(r).Becomes)
}

func wordFlag(r rune) byte {
	if spelling.IsWord(r) {
		return wordBit
	}
	return 0
}
