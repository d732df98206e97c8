package matcher

import "golang.org/x/sys/cpu"

func nativeKernels() []kernel {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	return []kernel{{"avx2", walkLanesAMD64, findHitsAVX2}}
}

// setBits lists, for each byte, the positions of its set bits.
var setBits = func() (positions [256][8]uint16) {
	for mask := range positions {
		list := positions[mask][:0]
		for bit := range uint16(8) {
			if mask>>bit&1 != 0 {
				list = append(list, bit)
			}
		}
	}
	return positions
}()

//go:noescape
func walkLanesAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)

//go:noescape
func findHitsAVX2(states *[chunkSize]uint32, hits *[chunkSize + 64]uint16) int
