package gunzip

const (
	stepBits     = 11
	distanceBits = 9

	// The fields of an entry, by their lowest bit. The lowest byte is how many bits of the input it takes, the extra ones included.
	extraAt        = 8  // Where among those the extra bits start.
	hasLiteralAt   = 15 // One bit.
	literalAt      = 16
	lengthBaseAt   = 24 // 0 if it has no match.
	distanceBaseAt = 16

	noMatch = 1 << distanceBits // The entry of distances that a step with no match takes.
)

// tables are looked up by the next few bits of the input. An entry of 0 leaves the symbol to the slow path.
//
// Whether a literal or a match comes next cannot be predicted, so the fast loop does not branch on that. Each of its
// steps is a literal and then a match, and either may be empty.
type tables struct {
	steps     [1 << stepBits]uint32
	distances [noMatch + 1]uint32
}

func (t *tables) fill(symbols, distances []word) {
	clear(t.steps[:])
	var room [32]word
	lengths := room[:0]
	for _, w := range symbols {
		if w.symbol >= firstLength && int(w.symbol) < firstLength+len(lengthSpans)-1 { // The last is too long for its field.
			lengths = append(lengths, w)
			put(t.steps[:], w, lengthEntry(w))
		}
	}
	for _, literal := range symbols {
		if literal.symbol >= endOfBlock {
			continue
		}
		entry := uint32(literal.length)*(1+1<<extraAt) | 1<<hasLiteralAt | uint32(literal.symbol)<<literalAt
		put(t.steps[:], literal, entry)
		for _, length := range lengths {
			if literal.length+length.length > stepBits {
				break
			}
			both := word{length: literal.length + length.length, bits: literal.bits | length.bits<<literal.length}
			put(t.steps[:], both, entry+lengthEntry(length))
		}
	}

	clear(t.distances[:])
	for _, w := range distances {
		if int(w.symbol) < len(distanceSpans) {
			put(t.distances[:noMatch], w, spanEntry(w, distanceSpans[w.symbol], distanceBaseAt))
		}
	}
	t.distances[noMatch] = 64 << distanceBaseAt // Any distance would do. Bytes that were just written are slower to read.
}

func lengthEntry(w word) uint32 { return spanEntry(w, lengthSpans[w.symbol-firstLength], lengthBaseAt) }

func spanEntry(w word, s span, baseAt int) uint32 {
	return uint32(w.length) + uint32(s.extraBits) | uint32(w.length)<<extraAt | uint32(s.base)<<baseAt
}

// put sets the entries whose index starts with a word. A word that is longer than the index has none.
func put(table []uint32, w word, entry uint32) {
	for at, stride := int(w.bits), 1<<w.length; at < len(table) && stride <= len(table); at += stride {
		table[at] = entry
	}
}
