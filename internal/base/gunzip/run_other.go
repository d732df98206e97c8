//go:build !amd64

package gunzip

const hasFastLoop = false

func run(_ *tables, _ []byte, bit int, _ []byte, written int) (newBit, newWritten int) {
	return bit, written
}
