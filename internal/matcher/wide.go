package matcher

import "unicode/utf8"

// wideAlphabet gives every character one symbol. Word characters and others never share a column.
type wideAlphabet struct {
	known map[rune]byte
	plane widePlane
}

// widePlane is the symbols of U+0000 to U+FFFF. Vectors read four bytes at a time.
type widePlane [1<<16 + 3]byte

// wideDecoder decodes text[from:to] for as long as it is valid characters of up to three bytes, and returns how far it got.
// It may read a vector past to.
type wideDecoder func(plane *widePlane, symbols *byte, starts *uint32, text *byte, from, to int) (read, written int)

// nonWordColumns is those of spaces and punctuation.
const nonWordColumns = 4

// newWideAlphabet gives each character in turn the column that spellings use least so far.
func newWideAlphabet(spellings []string) *wideAlphabet {
	a := &wideAlphabet{known: map[rune]byte{}}
	ranked, frequency := rank(spellings, func(r rune) rune { return r }, nil)
	var use [columns]int
	for _, r := range ranked {
		first, end := otherColumn+1, otherColumn+1+nonWordColumns
		if wordFlag(r) != 0 {
			first, end = end, columns
		}
		least := first
		for column := first; column < end; column++ {
			if use[column] < use[least] {
				least = column
			}
		}
		a.known[r], use[least] = byte(least), use[least]+frequency[r]
	}
	for r := range rune(1 << 16) {
		a.plane[r] = wordFlag(r)
	}
	for r := range a.known {
		if r < 1<<16 {
			a.plane[r] = a.symbol(r)
		}
	}
	return a
}

func (a *wideAlphabet) symbol(r rune) byte { return a.known[r] | wordFlag(r) }

// decode writes the symbol and the offset of each character of text[from:], from n on. It returns their end, and how many bytes were not UTF-8.
func (a *wideAlphabet) decode(vector wideDecoder, symbols []byte, starts []uint32, n int, text []byte, from int) (end, invalid int) {
	for i := from; i < len(text); {
		stop := len(text)
		if vector != nil && len(text)-i > 2*vectorSize {
			read, written := vector(&a.plane, &symbols[n], &starts[n], &text[0], i, len(text)-vectorSize)
			i, n, stop = read, n+written, min(len(text), read+vectorSize)
		}
		for i < stop {
			r, size := utf8.DecodeRune(text[i:])
			switch {
			case r == utf8.RuneError && size == 1:
				symbols[n] = otherColumn
				invalid++
			case r < 1<<16:
				symbols[n] = a.plane[r]
			default:
				symbols[n] = a.symbol(r)
			}
			starts[n], i, n = uint32(i), i+size, n+1
		}
	}
	return n, invalid
}
