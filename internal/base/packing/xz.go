package packing

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// openXZ needs no guard for memory: the library's dictionary grows with the data.
func openXZ(in *bufio.Reader) (io.ReadCloser, error) {
	stored := &xzTail{in: in}
	decoder, err := xz.ReaderConfig{DictCap: maxWindow}.NewReader(bufio.NewReader(stored))
	return io.NopCloser(xzReader{decoder, stored}), err
}

// xzReader checks that the file ends in a footer. The library takes one that stops between two blocks for whole.
type xzReader struct {
	decoder *xz.Reader
	stored  *xzTail
}

func (x xzReader) Read(p []byte) (int, error) {
	n, err := x.decoder.Read(p)
	if tooLarge, ok := errors.AsType[*lzma.ErrDictSize](err); ok {
		return n, fmt.Errorf("an xz dictionary of %d MiB is larger than the limit of %d MiB", tooLarge.HeaderDictSize>>20, maxWindow>>20)
	}
	if errors.Is(err, io.EOF) && !x.stored.endsInFooter() {
		return n, ErrCutShort
	}
	return n, err
}

// xzTail remembers the last bytes that were read, less the zeros that may pad a file.
type xzTail struct {
	in    io.Reader
	last  []byte
	zeros int // Those after last.
}

const xzFooterEnd = 4 // A zero, the kind of checksum, and "YZ".

func (t *xzTail) Read(p []byte) (int, error) {
	n, err := t.in.Read(p)
	data := bytes.TrimRight(p[:n], "\x00")
	if len(data) > 0 {
		t.last = append(t.last, make([]byte, min(t.zeros, xzFooterEnd))...)
		t.last = append(t.last, data[max(0, len(data)-xzFooterEnd):]...)
		t.last, t.zeros = t.last[max(0, len(t.last)-xzFooterEnd):], 0
	}
	t.zeros += n - len(data)
	return n, err
}

func (t *xzTail) endsInFooter() bool {
	return len(t.last) == xzFooterEnd && t.last[0] == 0 && string(t.last[2:]) == "YZ"
}
