//go:build !linux

package matcher

func allocateTable(entries int) []uint32 { return make([]uint32, entries) }
