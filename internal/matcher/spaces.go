package matcher

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// joinSpaces removes each space in c.symbols[start:end] that follows another, and returns the new end.
func (c *Counter) joinSpaces(start, end int) int {
	n := start
	for read := start; read < end; {
		repeat := read + c.kernel.repeatedSpace(c.symbols[read-1:end], c.space)
		if n < read {
			copy(c.symbols[n:], c.symbols[read:repeat])
			if c.judge != nil {
				copy(c.judging.characters[n:], c.judging.characters[read:repeat])
			}
		}
		n, read = n+repeat-read, repeat+1
	}
	return n
}

func repeatedSpace(symbols []byte, space byte) int {
	if at := bytes.Index(symbols, []byte{space, space}); at >= 0 {
		return at
	}
	return len(symbols) - 1
}

// countUnits counts the words, or in a language with no spaces the word characters, that start in c.symbols[start:end].
func (c *Counter) countUnits(start, end int) uint32 {
	if c.form.Rules.Unspaced() {
		return countWordCharacters(c.symbols[start:end])
	}
	return c.kernel.countWords(c.symbols[start-1 : end])
}

func countWords(symbols []byte) uint32 {
	n := 0
	for ; len(symbols) > 8; symbols = symbols[8:] {
		n += bits.OnesCount64(binary.LittleEndian.Uint64(symbols[1:]) &^ binary.LittleEndian.Uint64(symbols) & 0x8080808080808080)
	}
	for i := 1; i < len(symbols); i++ {
		n += int(symbols[i] &^ symbols[i-1] >> 7)
	}
	return uint32(n)
}

// countWordCharacters counts the word symbols.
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
