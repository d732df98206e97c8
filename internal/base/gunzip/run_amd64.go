package gunzip

import "golang.org/x/sys/cpu"

var hasFastLoop = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// run inflates from a bit of in to an offset of out, and returns how far both have come. It stops before a step that the tables lack or that
// reaches back before out, near the end of in, and once it has passed the end of out, beyond which there must be symbolRoom.
//
//go:noescape
func run(t *tables, in []byte, bit int, out []byte, written int) (newBit, newWritten int)
