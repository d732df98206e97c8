package matcher

import "golang.org/x/sys/cpu"

func nativeKernels() []kernel {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	return []kernel{
		{"avx2", fewLanes * laneSize, decodeAVX2, decodeWideAVX2, walkFewAMD64, findHitsAVX2},
		{"avx2, many lanes", chunkSize, decodeAVX2, decodeWideAVX2, walkManyAMD64, findHitsAVX2},
	}
}

// setBits lists, for each byte, the positions of its set bits.
//
//nolint:unused // The assembly reads it.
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

// squeeze is setBits in bytes: the shuffle that moves the bytes kept to the front.
//
//nolint:unused // The assembly reads it.
var squeeze = func() (shuffles [256][8]byte) {
	for mask, positions := range setBits {
		for i, position := range positions {
			shuffles[mask][i] = byte(position)
		}
	}
	return shuffles
}()

// squeezeWords is the same for eight pairs of bytes.
//
//nolint:unused // The assembly reads them.
var squeezeWords, eights = func() (shuffles [256][8]uint16) {
	for mask, positions := range setBits {
		for i, position := range positions {
			shuffles[mask][i] = 0x0202*position + 0x0100
		}
	}
	return shuffles
}(), [8]uint32{8, 8, 8, 8, 8, 8, 8, 8}

//go:noescape
func decodeAVX2(tables *vectorTables, symbols, text *byte, length int) (read, written int)

//go:noescape
func decodeWideAVX2(plane *widePlane, symbols *byte, starts *uint32, text *byte, from, to int) (read, written int)

//go:noescape
func walkFewAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)

//go:noescape
func walkManyAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)

//go:noescape
func findHitsAVX2(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int
