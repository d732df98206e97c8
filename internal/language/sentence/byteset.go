package sentence

import (
	"iter"
	"math/bits"
)

// byteSet has a bit for each byte, laid out for a vector shuffle to look up: by the byte's top bit, its low four, and the three between.
type byteSet [2][16]byte

func (s *byteSet) add(b byte) { s[b>>7][b&15] |= 1 << (b >> 4 & 7) }

// groupSize is how many bytes one mask stands for.
const groupSize = 64

// mask has a bit for each byte of a group that is in the set.
func (s *byteSet) mask(group []byte) (mask uint64) {
	for i, b := range group {
		mask |= uint64(s[b>>7][b&15]>>(b>>4&7)&1) << i
	}
	return mask
}

// in yields the offset of each byte of a text that is in the set.
func (s *byteSet) in(text []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var masks [64]uint64
		for start := 0; start < len(text); {
			n := s.maskGroups(masks[:], text[start:])
			if n == 0 {
				masks[0], n = s.mask(text[start:min(len(text), start+groupSize)]), 1
			}
			for _, mask := range masks[:n] {
				for ; mask != 0; mask &= mask - 1 {
					if !yield(start + bits.TrailingZeros64(mask)) {
						return
					}
				}
				start += groupSize
			}
		}
	}
}
