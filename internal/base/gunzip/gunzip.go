// Package gunzip reads gzip (RFC 1952 and 1951). Inflating is the largest cost of a count, and no Go library has its inner loop in assembly.
//
// The loop in run_amd64.s does the common symbols, and leaves each unusual one to the plain Go in symbols.go.
// On other processors klauspost/compress is faster than that Go alone, and takes this package's place.
package gunzip

import (
	"bufio"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/gzip"
)

const (
	historySize = 32 << 10 // The farthest that a match reaches back.
	batchSize   = 96 << 10 // What is inflated at once, which stays in the cache until it is read.
)

// NewReader returns the data of one or more gzip members in a row.
func NewReader(packed *bufio.Reader) (io.ReadCloser, error) {
	if !hasFastLoop {
		return gzip.NewReader(packed)
	}
	r := &reader{in: newInput(packed), out: make([]byte, 0, historySize+batchSize+symbolRoom)}
	r.step = r.startMember
	return r, nil
}

type reader struct {
	in input

	// out is the history and then the batch. The current member's data starts at first, and has been checksummed up to summed.
	out                 []byte
	first, summed, read int

	step func() error // What the stream has next.
	err  error

	checksum, size uint32 // Of the member so far.
	isLastBlock    bool
	storedLeft     int
	codes          blockCodes
}

// Read gives all that came before a fault, and then the fault.
func (r *reader) Read(p []byte) (int, error) {
	for r.read == len(r.out) {
		if r.err != nil {
			return 0, r.err
		}
		r.inflateBatch()
	}
	n := copy(p, r.out[r.read:])
	r.read += n
	return n, nil
}

func (r *reader) Close() error { return nil }

func (r *reader) inflateBatch() {
	if old := len(r.out) - historySize; old > 0 {
		r.out, r.first = r.out[:copy(r.out, r.out[old:])], max(0, r.first-old)
	}
	r.read, r.summed = len(r.out), len(r.out)
	for r.err == nil && !r.isFull() {
		err := r.step()
		if r.err = r.in.overrun(); r.err == nil { // Past its end the input reads as zeros, which explains any other fault.
			r.err = err
		}
	}
	r.sum()
}

func (r *reader) isFull() bool { return len(r.out) >= historySize+batchSize }

func (r *reader) sum() {
	fresh := r.out[r.summed:]
	r.checksum, r.size, r.summed = crc32.Update(r.checksum, crc32.IEEETable, fresh), r.size+uint32(len(fresh)), len(r.out)
}

// The flags of a member's header.
const (
	hasHeaderChecksum = 1 << (1 + iota)
	hasExtra
	hasName
	hasComment
)

func (r *reader) startMember() error {
	var checksum uint32
	next := func() byte {
		b := byte(r.in.take(8))
		checksum = crc32.Update(checksum, crc32.IEEETable, []byte{b})
		return b
	}
	if next() != 0x1f || next() != 0x8b || next() != 8 {
		return gzip.ErrHeader
	}
	flags := next()
	for range 6 { // The time, the level and the system.
		next()
	}
	if flags&hasExtra != 0 {
		for range int(next()) | int(next())<<8 {
			next()
		}
	}
	for _, hasText := range []byte{hasName, hasComment} {
		for flags&hasText != 0 && next() != 0 {
			continue
		}
	}
	if flags&hasHeaderChecksum != 0 && r.in.take(16) != int(checksum&0xffff) {
		return gzip.ErrHeader
	}
	r.first, r.checksum, r.size, r.step = len(r.out), 0, 0, r.startBlock
	return nil
}

func (r *reader) endMember() error {
	r.sum()
	r.in.skipToByte()
	if checksum, size := r.in.take(32), r.in.take(32); uint32(checksum) != r.checksum || uint32(size) != r.size {
		return gzip.ErrChecksum
	}
	r.step = r.startMember
	return r.in.atEnd()
}

var errDamaged = errors.New("gzip: the data is damaged")

func (r *reader) startBlock() error {
	const stored, fixed, dynamic = 0, 1, 2
	r.isLastBlock = r.in.take(1) == 1
	switch r.in.take(2) {
	case stored:
		r.in.skipToByte()
		if r.storedLeft, r.step = r.in.take(16), r.copyStored; r.storedLeft+r.in.take(16) != 0xffff {
			return errDamaged
		}
		return nil
	case fixed:
		r.step = r.inflateSymbols
		return r.codes.set(fixedLengths[:288], fixedLengths[288:])
	case dynamic:
		r.step = r.inflateSymbols
		return r.codes.read(&r.in)
	}
	return errDamaged
}

func (r *reader) endBlock() {
	if r.step = r.startBlock; r.isLastBlock {
		r.step = r.endMember
	}
}

func (r *reader) copyStored() error {
	if r.storedLeft == 0 {
		r.endBlock()
		return nil
	}
	some := r.in.takeBytes(min(r.storedLeft, cap(r.out)-len(r.out)))
	r.out, r.storedLeft = append(r.out, some...), r.storedLeft-len(some)
	return nil
}
