package sentence

import "golang.org/x/sys/cpu"

// maskGroups fills masks for as many of a text's whole groups as it can do with vectors, and returns their number.
func (s *byteSet) maskGroups(masks []uint64, text []byte) int {
	groups := min(len(masks), len(text)/groupSize)
	if groups == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	maskAVX2(s, &masks[0], &text[0], groups*groupSize)
	return groups
}

//go:noescape
func maskAVX2(set *byteSet, masks *uint64, text *byte, length int)
