package matcher

import "unsafe"

// Each step of a walk waits for a load from the table. So a chunk is cut into lanes that are walked in step, and their loads
// overlap. For a table far larger than the caches, a step of all the lanes must outlast a load from memory. For any other, a small chunk stays nearer.
const (
	fewLanes   = 32
	manyLanes  = 128
	largeTable = 32 << 20 / 4 // In entries.

	laneSize  = 208                  // Not a power of two, or all lanes would compete for the same cache sets.
	chunkSize = manyLanes * laneSize // The most.
)

// kernel is the inner loops, which a processor may have faster versions of.
type kernel struct {
	name       string
	size       int           // Of its chunks.
	decode     vectorDecoder // nil if there is none.
	decodeWide wideDecoder   // Likewise.
	// copySettled copies a piece from start on, up to its next unsettled symbol, and returns the place of that. It may write a vector more.
	copySettled func(symbols *byte, characters *rune, from *piece, start int) int
	// walkLanes stores the state after each symbol, starting every lane at the root.
	walkLanes func(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32)
	// findHits stores the positions of the odd ones among the first so many states, in order, and returns how many there are.
	findHits func(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int
	// countWords counts the word symbols, past the first symbol, that do not follow one.
	countWords func(symbols []byte) uint32
	// repeatedSpace returns the place of the first of two spaces in a row, or else that of the last symbol.
	repeatedSpace func(symbols []byte, space byte) int
}

// kernels is those that can run here, slowest first.
var kernels = append([]kernel{{"portable", fewLanes * laneSize, nil, nil, copySettled, walkLanes, findHits, countWords, repeatedSpace}}, nativeKernels()...)

func (a *Automaton) fastestKernel() (fastest kernel) {
	for _, k := range kernels {
		if k.size < chunkSize || len(a.table) > largeTable {
			fastest = k
		}
	}
	return fastest
}

// walk fills c.states for a chunk that is entered in state, and returns the last one.
func (c *Counter) walk(chunk *[chunkSize]byte, state uint32) uint32 {
	c.kernel.walkLanes(&c.table[0], chunk, &c.states)
	// A lane really starts where the one before it ended. Walking again from there
	// meets the first walk within a few symbols, and from then on they agree.
	for start := 0; start < c.kernel.size; start += laneSize {
		for i := start; i < start+laneSize; i++ {
			state = c.table[state+uint32(chunk[i]&columnMask)]
			if state == c.states[i] {
				break
			}
			c.states[i] = state
		}
		state = c.states[start+laneSize-1]
	}
	return state
}

func walkLanes(table *uint32, symbols *[chunkSize]byte, states *[chunkSize]uint32) {
	for lane := range fewLanes {
		states[lane*laneSize] = next(table, 0, symbols[lane*laneSize])
	}
	for i := 1; i < laneSize; i++ {
		for at := i; at < fewLanes*laneSize; at += 4 * laneSize {
			states[at] = next(table, states[at-1], symbols[at])
			states[at+laneSize] = next(table, states[at+laneSize-1], symbols[at+laneSize])
			states[at+2*laneSize] = next(table, states[at+2*laneSize-1], symbols[at+2*laneSize])
			states[at+3*laneSize] = next(table, states[at+3*laneSize-1], symbols[at+3*laneSize])
		}
	}
}

func next(table *uint32, state uint32, symbol byte) uint32 {
	return *(*uint32)(unsafe.Add(unsafe.Pointer(table), uintptr(state+uint32(symbol&columnMask))*4))
}

func findHits(states *[chunkSize]uint32, size int, hits *[chunkSize + 64]uint16) int {
	n := 0
	for i, state := range states[:size] {
		hits[n] = uint16(i)
		n += int(state & 1)
	}
	return n
}
