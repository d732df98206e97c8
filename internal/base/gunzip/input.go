package gunzip

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	inputSize = 128 << 10 // No smaller than the buffer of the reader before it, so that reads go past that.
	peekBytes = 8
)

// input is a stream of bits, lowest first. Past its end it gives zeros, so that callers need to ask only now and then whether they have overrun it.
type input struct {
	source io.Reader
	data   []byte
	bit    int   // The next one in data.
	err    error // Why the source has no more.
}

func newInput(source io.Reader) input {
	return input{source: source, data: make([]byte, 0, inputSize+2*peekBytes)}
}

// rest returns the data from the byte that has the next bit. It has peekBytes, unless the source has ended.
func (in *input) rest() []byte {
	if in.err == nil && len(in.data)-in.bit/8 < peekBytes {
		kept, memory := copy(in.data, in.data[in.bit/8:]), in.data[:cap(in.data)]
		for in.bit %= 8; kept < peekBytes && in.err == nil; {
			var n int
			n, in.err = in.source.Read(memory[kept:])
			kept += n
		}
		in.data = memory[:kept]
	}
	return in.data[min(in.bit/8, len(in.data)):]
}

// peek returns at least the next 56 bits.
func (in *input) peek() uint64 {
	rest := in.rest()
	if len(rest) < peekBytes {
		rest = append(rest[:len(rest):len(rest)], make([]byte, peekBytes)...)
	}
	return binary.LittleEndian.Uint64(rest) >> (in.bit % 8)
}

// take returns the next few bits as a number.
func (in *input) take(bits int) int {
	value := in.peek() & (1<<bits - 1)
	in.bit += bits
	return int(value)
}

func (in *input) skipToByte() { in.bit = (in.bit + 7) &^ 7 }

// takeBytes returns up to n. If there are none, that is an overrun.
func (in *input) takeBytes(n int) []byte {
	rest := in.rest()
	rest = rest[:min(n, len(rest))]
	in.bit += 8 * max(1, len(rest))
	return rest
}

// overrun returns an error if more has been taken than there was.
func (in *input) overrun() error {
	switch {
	case in.bit <= 8*len(in.data):
		return nil
	case errors.Is(in.err, io.EOF):
		return io.ErrUnexpectedEOF
	}
	return in.err
}

// atEnd returns io.EOF, or the source's fault, if nothing is left.
func (in *input) atEnd() error {
	if len(in.rest()) > 0 {
		return nil
	}
	return in.err
}
