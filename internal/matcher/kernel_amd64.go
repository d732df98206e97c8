package matcher

import "golang.org/x/sys/cpu"

func nativeKernels() []kernel {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return nil
	}
	few := kernel{"avx2", fewLanes * laneSize, decodeAVX2, decodeWideAVX2, copySettledAVX2, walkFewAMD64, findHitsAVX2, countWordsAMD64, repeatedSpaceAMD64}
	all := []kernel{few, withManyLanes(few)}
	// Of the loops, only finding hits gains by AVX-512. Its gathers walk no faster than plain loads do.
	if cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2 {
		few.name, few.findHits = "avx512", findHitsAVX512
		all = append(all, few, withManyLanes(few))
	}
	return all
}

func withManyLanes(k kernel) kernel {
	k.name, k.size, k.walkLanes = k.name+", many lanes", chunkSize, walkManyAMD64
	return k
}

// wholeVectors returns how many of the symbols make whole vectors that have one more symbol after them.
func wholeVectors(symbols []byte) int { return (len(symbols) - 1) &^ (vectorSize - 1) }

func countWordsAMD64(symbols []byte) uint32 {
	n := wholeVectors(symbols)
	return uint32(countWordsAVX2(&symbols[0], n)) + countWords(symbols[n:])
}

func repeatedSpaceAMD64(symbols []byte, space byte) int {
	at := skipSingleSpacesAVX2(&symbols[0], wholeVectors(symbols), space)
	for at+1 < len(symbols) && (symbols[at] != space || symbols[at+1] != space) {
		at++
	}
	return at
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

//nolint:unused // The assembly reads it.
var ascending = func() (positions [32]uint16) {
	for i := range positions {
		positions[i] = uint16(i)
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

// gather takes ten bytes, by the bits that say which of them end a character. It is the shuffle that gives each
// character that ends in the last eight a lane of four bytes: its own from the last to the first, and then zeros.
//
//nolint:unused // The assembly reads it.
var gather = func() (shuffles [1 << 10][8][4]byte) {
	const zero = 0x80
	for ends := range shuffles {
		for i, position := range setBits[ends>>2] {
			lane, last := [4]byte{zero, zero, zero, zero}, byte(position+2)
			for back := byte(0); back < 3 && (back == 0 || ends>>(last-back)&1 == 0); back++ {
				lane[back] = last - back
			}
			shuffles[ends][i] = lane
		}
	}
	return shuffles
}()

//go:noescape
func decodeAVX2(tables *vectorTables, symbols, text *byte, length int) (read, written int)

//go:noescape
func decodeWideAVX2(plane *widePlane, symbols *byte, characters *rune, text *byte, length int) (read, written int)

//go:noescape
func copySettledAVX2(symbols *byte, characters *rune, from *piece, start int) int

//go:noescape
func walkFewAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)

//go:noescape
func walkManyAMD64(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)

//go:noescape
func findHitsAVX2(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int

//go:noescape
func findHitsAVX512(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int

//go:noescape
func countWordsAVX2(symbols *byte, length int) int

// skipSingleSpacesAVX2 returns the place of the first of two spaces in a row, or else length.
//
//go:noescape
func skipSingleSpacesAVX2(symbols *byte, length int, space byte) int
