//go:build !amd64

package sentence

func (s *byteSet) maskGroups([]uint64, []byte) int { return 0 }
