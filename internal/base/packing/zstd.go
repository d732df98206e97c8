package packing

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/klauspost/compress/zstd"
)

const (
	zstdBlock   = 128 << 10 // The most data in one block.
	leastBlock  = 256       // What a block counts as at least, since each that is held has a cost.
	smallWindow = 8 << 20   // Up to this, a frame gets the window that it asks for.
	// A frame gets a larger window only if its blocks can fill one part in this many.
	windowShare = 16
)

func isZstd(head string) bool {
	skippable := len(head) >= 4 && head[0]&0xF0 == 0x50 && head[1:4] == "\x2a\x4d\x18"
	return skippable || startsWith("\x28\xb5\x2f\xfd")(head)
}

func openZstd(in *bufio.Reader) (io.ReadCloser, error) {
	decoder, err := zstd.NewReader(&zstdFrames{in: in}, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, err
	}
	return decoder.IOReadCloser(), nil
}

// zstdFrames passes frames (RFC 8878) to the decoder, which allocates the whole window that a frame declares.
// A packer that reads a pipe declares its largest, however little follows. So this looks ahead, and
// gives a frame that ends early a window of its own size.
type zstdFrames struct {
	in    *bufio.Reader
	ready [][]byte // Headers and blocks. One buffer for all would be copied each time that it grew.
	spare []byte   // The last block passed on, whose memory the next can take.
	sent  int      // How much of the first that is ready.
	err   error

	header  zstd.Header
	inFrame bool
	most    uint64 // How much data the frame's blocks so far can hold.
}

func (z *zstdFrames) Read(p []byte) (int, error) {
	for len(z.ready) == 0 && z.err == nil {
		if z.inFrame {
			z.err = z.copyBlock()
		} else {
			z.err = z.startFrame()
		}
	}
	if z.err != nil {
		return 0, z.err
	}
	n := copy(p, z.ready[0][z.sent:])
	if z.sent += n; z.sent == len(z.ready[0]) {
		z.spare, z.ready[0] = z.ready[0], nil
		z.ready, z.sent = z.ready[1:], 0
	}
	return n, nil
}

func (z *zstdFrames) startFrame() error {
	head, readErr := z.in.Peek(zstd.HeaderMaxSize + 4)
	if len(head) == 0 && errors.Is(readErr, io.EOF) {
		return io.EOF
	} else if readErr != nil && !errors.Is(readErr, io.EOF) {
		return cutShort(readErr)
	}
	if err := z.header.Decode(head); err != nil {
		return cutShort(err)
	}
	if z.header.Skippable {
		_, err := z.in.Discard(z.header.HeaderSize + int(z.header.SkippableSize))
		return cutShort(err)
	}
	window := z.header.WindowSize
	if z.header.SingleSegment {
		window = z.header.FrameContentSize
	}
	if window > maxWindow {
		return fmt.Errorf("a zstd window of %d MiB is larger than the limit of %d MiB", window>>20, maxWindow>>20)
	}
	z.inFrame, z.most = true, 0
	err := z.copy(z.header.HeaderSize)
	if window <= smallWindow {
		return err
	}
	for err == nil && z.inFrame && z.most < window/windowShare {
		err = z.copyBlock()
	}
	switch {
	case err != nil || z.inFrame:
		return err
	case z.header.FrameContentSize > z.most:
		return zstd.ErrFrameSizeMismatch
	case !z.header.SingleSegment:
		// After the mark and the flags comes the window, as a power of two from 1 KiB.
		z.ready[0][5] = byte(bits.Len64(max(z.most, zstdBlock))-10) << 3
	}
	return nil
}

func (z *zstdFrames) copyBlock() error {
	head, err := z.in.Peek(3)
	if err != nil {
		return cutShort(err)
	}
	const raw, repeated = 0, 1
	fields := int(head[0]) | int(head[1])<<8 | int(head[2])<<16
	last, stored, holds := fields&1 == 1, fields>>3, zstdBlock
	switch fields >> 1 & 3 {
	case raw:
		holds = stored
	case repeated:
		holds, stored = stored, 1
	}
	if last && z.header.HasCheckSum {
		stored += 4
	}
	// Counting what is stored too bounds the look-ahead, whatever the blocks claim.
	z.inFrame, z.most = !last, z.most+uint64(max(min(holds, zstdBlock), 3+stored, leastBlock))
	return z.copy(3 + stored)
}

func (z *zstdFrames) copy(n int) error {
	part := slices.Grow(z.spare[:0], n)[:n]
	z.ready, z.spare = append(z.ready, part), nil
	_, err := io.ReadFull(z.in, part)
	return cutShort(err)
}
