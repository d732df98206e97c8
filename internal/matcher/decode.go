package matcher

import (
	"encoding/binary"
	"unicode/utf8"
	"unsafe"
)

// decodeSlack is how far past its last symbol decode may write.
const decodeSlack = 2 * vectorSize

// decodeNarrow writes the symbols of text from c.symbols[n] on, and returns their end.
//
// Each of its three paths runs until it meets a character that it cannot do, and hands a short stretch to the next.
func (c *Counter) decodeNarrow(n int, text []byte) (end int) {
	a, vector, symbols := c.alphabet, c.kernel.decode, c.symbols
	_ = symbols[n+len(text)*a.longest+decodeSlack-1]
	for i := 0; i < len(text); {
		stretch := text[i:]
		if vector != nil {
			if i > 0 && len(stretch) >= vectorSize { // It looks at the byte before.
				read, written := vector(&a.vector, &symbols[n], &text[i], len(stretch))
				if read > 0 && a.row[text[i+read-1]] != 0 {
					read-- // The lead of a character not yet written.
				}
				i, n = i+read, n+written
				if read >= vectorSize && i < len(text) { // What stopped it is likely to be alone.
					i, n = c.decodeOne(n, text, i)
					continue
				}
			}
			stretch = text[i:min(len(text), i+vectorSize)]
			if i == 0 { // One group gives the vectors a byte to look back at. It matters where the text is one sentence.
				stretch = text[:min(len(text), 8)]
			}
		}
		read, written := a.decodeShort(symbols[n:], stretch)
		if i, n = i+read, n+written; read > 0 && read >= len(stretch)-1 {
			continue
		}

		// Slow path, past the group that stopped the fast one and on to a short character.
		for stop := i + 8; i < len(text) && (i < stop || text[i] >= 0xE0); {
			i, n = c.decodeOne(n, text, i)
		}
	}
	return n
}

// decodeOne decodes the character at text[i], or else all of its cluster. It returns where the text and the symbols go on.
func (c *Counter) decodeOne(n int, text []byte, i int) (next, end int) {
	a := c.alphabet
	r, size := utf8.DecodeRune(text[i:])
	if isInvalid(r, size) {
		return i + size, c.put(n, code(0).append(otherColumn))
	}
	character := c.form.Of(r)
	if character.Simple && character.Starts {
		return i + size, c.put(n, a.encodeWritten(r))
	}

	// The cluster's earlier characters have been decoded one by one, and their symbols are taken back.
	start := i
	for start > 0 && !character.Starts {
		earlier, size := utf8.DecodeLastRune(text[:start])
		if isInvalid(earlier, size) {
			break
		}
		start, n, character = start-size, n-a.encodeWritten(earlier).len(), c.form.Of(earlier)
	}
	next = i + size + c.form.ClusterRest(text[i+size:])
	for c.cluster = c.cluster[:0]; start < next; start += size {
		r, size = utf8.DecodeRune(text[start:])
		c.cluster = append(c.cluster, r)
	}
	return next, c.putCluster(n, c.cluster)
}

func (c *Counter) put(n int, symbols code) (end int) {
	binary.LittleEndian.PutUint64(c.symbols[n:], uint64(symbols))
	return n + symbols.len()
}

// decodeShort takes eight bytes at a time for as long as
// they are one- and two-byte characters, and stops at the start of a character.
func (a *alphabet) decodeShort(symbols, text []byte) (read, written int) {
	out := unsafe.Pointer(unsafe.SliceData(symbols))
	short := unsafe.Pointer(&a.short)
	var row, seen uint32
	var n uintptr
	put := func(entry uint32) {
		*(*uint32)(unsafe.Add(out, n)) = entry
		n += uintptr(entry >> 24 & 3)
		seen |= entry
	}
	step := func(b byte) {
		put(*(*uint32)(unsafe.Add(short, uintptr(row+uint32(b))*4)))
		row = a.row[b]
	}
	pending := 0 // 1 if the last byte read is the lead of a character not yet written.
	for ; read+8 <= len(text); read += 8 {
		g := (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(text)), read))
		if binary.LittleEndian.Uint64(g[:])&0x8080808080808080|uint64(row) == 0 {
			put(a.short[g[0]])
			put(a.short[g[1]])
			put(a.short[g[2]])
			put(a.short[g[3]])
			put(a.short[g[4]])
			put(a.short[g[5]])
			put(a.short[g[6]])
			put(a.short[g[7]])
		} else {
			step(g[0])
			step(g[1])
			step(g[2])
			step(g[3])
			step(g[4])
			step(g[5])
			step(g[6])
			step(g[7])
		}
		if seen&slowEntry != 0 {
			break
		}
		written = int(n)
	}
	// The last few bytes, which are a large part of a text that is one sentence.
	for ; read < len(text) && seen&slowEntry == 0; read++ {
		if step(text[read]); seen&slowEntry != 0 {
			break
		}
		written = int(n)
	}
	if read > 0 && a.row[text[read-1]] != 0 {
		pending = 1
	}
	return read - pending, written
}
