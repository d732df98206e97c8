package matcher

import (
	"bytes"
	"unicode/utf8"
	"unsafe"
)

// wideDecoder decodes whole vectors of text for as long as they are valid characters of up to three bytes. It stops between two characters.
// It reads the two bytes before the text, and may write a vector past the last character.
type wideDecoder func(plane *widePlane, symbols *byte, characters *rune, text *byte, length int) (read, written int)

// notACharacter stands for a byte that is not UTF-8. It is half of a surrogate pair, which no text has.
const notACharacter = 0xDC00

// piece is some text as it is written, with a symbol for each character. An unsettled symbol follows the last.
type piece struct {
	symbols    [pieceRoom]byte
	characters [pieceRoom]rune
}

// decodeWide writes the symbols and the characters of a piece of text from n on, and returns their end.
func (c *Counter) decodeWide(n int, text []byte) (end int) {
	written := c.readPiece(text)
	for done := 0; ; {
		stop := c.kernel.copySettled(&c.symbols[n], &c.judging.characters[n], c.judging.piece, done)
		if stop == len(written) {
			return n + stop - done
		}
		// The cluster's earlier characters have been copied, and are written over.
		start, next := c.clusterAround(written, stop)
		n, done = c.putCluster(n+start-done, written[start:next]), next
	}
}

// readPiece fills the Counter's piece, and returns its characters.
func (c *Counter) readPiece(text []byte) []rune {
	a, vector, p, n := c.judge.alphabet, c.kernel.decodeWide, c.judging.piece, 0
	for i := 0; i < len(text); {
		stop := len(text)
		switch {
		case vector == nil:
		case i < 2:
			stop = min(stop, 2)
		case len(text)-i >= vectorSize:
			read, written := vector(&a.plane, &p.symbols[n], &p.characters[n], &text[i], len(text)-i)
			i, n, stop = i+read, n+written, min(stop, i+read+vectorSize)
		}
		for i < stop {
			r, size := utf8.DecodeRune(text[i:])
			switch {
			case isInvalid(r, size):
				r, p.symbols[n] = notACharacter, otherColumn
			case int(r) < len(a.plane):
				p.symbols[n] = a.plane[r]
			default:
				p.symbols[n] = a.writtenSymbol(r)
			}
			p.characters[n], i, n = r, i+size, n+1
		}
	}
	p.symbols[n] = unsettled
	return p.characters[:n]
}

func copySettled(symbols *byte, characters *rune, from *piece, start int) int {
	n := bytes.IndexByte(from.symbols[start:], unsettled)
	copy(unsafe.Slice(symbols, n), from.symbols[start:])
	copy(unsafe.Slice(characters, n), from.characters[start:])
	return start + n
}

// clusterAround returns the range of the cluster that one of some characters is in.
func (c *Counter) clusterAround(written []rune, at int) (start, end int) {
	for start = at; start > 0 && !c.form.Of(written[start]).Starts && written[start-1] != notACharacter; {
		start--
	}
	for end = at + 1; end < len(written) && !c.form.Of(written[end]).Starts; {
		end++
	}
	return start, end
}
