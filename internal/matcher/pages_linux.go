package matcher

import (
	"syscall"
	"unsafe"
)

// allocateTable asks for huge pages: the walk touches the table all over, and
// with small pages most of its steps would also miss the TLB.
func allocateTable(entries int) []uint32 {
	const hugePage = 2 << 20
	if entries*4 < hugePage {
		return make([]uint32, entries)
	}
	memory := make([]uint32, entries+hugePage/4)
	skip := int(-uintptr(unsafe.Pointer(&memory[0])) % hugePage / 4)
	table := memory[skip : skip+entries]
	// Only advice: without it the table works the same, more slowly.
	_ = syscall.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), entries*4), syscall.MADV_HUGEPAGE)
	return table
}
