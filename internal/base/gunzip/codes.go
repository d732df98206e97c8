package gunzip

import (
	"bytes"
	"math/bits"
	"slices"
)

const (
	longestCode = 15

	// A block has two codes. The symbols of the first are the 256 literal bytes, the block's end, and the lengths of matches.
	// Those of the second are the distances of matches.
	endOfBlock  = 256
	firstLength = 257
)

// span is the values that a symbol stands for: a base, to which the next few bits of the input are added.
type span struct{ base, extraBits int }

var (
	lengthSpans   = append(spans(3, 28, 4), span{258, 0})
	distanceSpans = spans(1, 30, 2)

	// fixedLengths is those of the two codes that a block has if it gives none of its own.
	fixedLengths = slices.Concat(
		bytes.Repeat([]byte{8}, 144), bytes.Repeat([]byte{9}, 112), bytes.Repeat([]byte{7}, 24), bytes.Repeat([]byte{8}, 8),
		bytes.Repeat([]byte{5}, 32))
)

// spans lists some that follow each other. They come in groups: the first two have no extra bit, and each later one has one more.
func spans(base, n, groupSize int) (all []span) {
	for i := range n {
		extraBits := max(0, i/groupSize-1)
		all, base = append(all, span{base, extraBits}), base+1<<extraBits
	}
	return all
}

// code is a canonical Huffman code: shorter words come first, and those of one length count up in the order of their symbols.
type code struct {
	words  []word // In that order.
	counts [longestCode + 1]int
}

// word is a symbol's bits, as they stand in the input.
type word struct{ symbol, length, bits uint16 }

// set makes the code in which each symbol has a word of the given length, or none for 0.
func (c *code) set(lengths []byte) error {
	c.counts = [longestCode + 1]int{}
	for _, length := range lengths {
		c.counts[length]++
	}
	var place, value [longestCode + 2]int // Of the next word of each length.
	for length := 1; length <= longestCode; length++ {
		place[length+1], value[length+1] = place[length]+c.counts[length], 2*(value[length]+c.counts[length])
	}
	n, isComplete := place[longestCode+1], value[longestCode+1] == 2<<longestCode
	if isSingleBit := n == 1 && c.counts[1] == 1; !isComplete && !isSingleBit && n > 0 {
		return errDamaged
	}
	c.words = slices.Grow(c.words[:0], n)[:n]
	for symbol, length := range lengths {
		if length > 0 {
			c.words[place[length]] = word{uint16(symbol), uint16(length), bits.Reverse16(uint16(value[length])) >> (16 - length)}
			place[length]++
			value[length]++
		}
	}
	return nil
}

// decode takes a word bit by bit, and returns its symbol, or -1 if the code has no such word.
func (c *code) decode(in *input) int {
	upcoming, place, rank := in.peek(), 0, 0 // rank is how far the bits so far are past the first word of their length.
	for length := 1; length <= longestCode; length++ {
		if rank = rank<<1 | int(upcoming&1); rank < c.counts[length] {
			in.bit += length
			return int(c.words[place+rank].symbol)
		}
		upcoming, place, rank = upcoming>>1, place+c.counts[length], rank-c.counts[length]
	}
	in.bit++
	return -1
}

// blockCodes is the two codes of a block, and their tables for the fast loop.
type blockCodes struct {
	symbols, distances code
	tables             tables

	lengthsCode code
}

func (b *blockCodes) set(symbolLengths, distanceLengths []byte) error {
	if b.symbols.set(symbolLengths) != nil || b.distances.set(distanceLengths) != nil {
		return errDamaged
	}
	b.tables.fill(b.symbols.words, b.distances.words)
	return nil
}

// read takes the lengths of a block's own codes. They are written in a third code, whose last three symbols are runs.
func (b *blockCodes) read(in *input) error {
	symbols, distances, listed := firstLength+in.take(5), 1+in.take(5), 4+in.take(4)
	var ofLengths [19]byte
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:listed] {
		ofLengths[symbol] = byte(in.take(3))
	}
	if symbols > firstLength+len(lengthSpans) || distances > len(distanceSpans) || b.lengthsCode.set(ofLengths[:]) != nil {
		return errDamaged
	}
	lengths := make([]byte, 0, 512)
	for len(lengths) < symbols+distances {
		length, times := byte(0), 1
		switch symbol := b.lengthsCode.decode(in); {
		case symbol >= 0 && symbol <= longestCode:
			length = byte(symbol)
		case symbol == 16 && len(lengths) > 0:
			length, times = lengths[len(lengths)-1], 3+in.take(2)
		case symbol == 17:
			times = 3 + in.take(3)
		case symbol == 18:
			times = 11 + in.take(7)
		default:
			return errDamaged
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > symbols+distances {
		return errDamaged
	}
	return b.set(lengths[:symbols], lengths[symbols:])
}
