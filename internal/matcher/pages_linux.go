package matcher

import (
	"runtime"
	"syscall"
	"unsafe"
)

// allocateTable gives the automaton a table on huge pages: the walk touches it all over, and with small pages most steps would also miss the TLB.
// It is outside Go's heap, which may grow to twice what it holds, and is freed with the automaton.
func (a *Automaton) allocateTable(entries int) error {
	const hugePage = 2 << 20
	memory, err := syscall.Mmap(-1, 0, 4*entries+hugePage, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANONYMOUS)
	if err != nil {
		return err
	}
	runtime.AddCleanup(a, func(memory []byte) { _ = syscall.Munmap(memory) }, memory)
	aligned := memory[-uintptr(unsafe.Pointer(&memory[0]))%hugePage:][:4*entries]
	_ = syscall.Madvise(aligned, syscall.MADV_HUGEPAGE) // Only advice: without it the table works the same, more slowly.
	a.table = unsafe.Slice((*uint32)(unsafe.Pointer(&aligned[0])), entries)
	return nil
}
