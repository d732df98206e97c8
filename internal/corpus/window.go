package corpus

import (
	"bytes"
	"errors"
	"io"
)

const windowSize = 128 << 10

// window is a fixed view onto a stream of lines, so that memory does not depend on their length.
//
// Every line in it ends in LF. A CR becomes one, and the LF of a CRLF becomes a
// CR at the start of the next line, where startLine drops it.
type window struct {
	in      io.Reader
	memory  []byte
	data    []byte // What has not been consumed.
	err     error  // Why there is no more.
	afterCR bool
	line    int
}

func newWindow(in io.Reader) *window { return &window{in: in, memory: make([]byte, windowSize)} }

// need reports whether n bytes are there, reading more if they are not.
func (w *window) need(n int) bool { return len(w.data) >= n || w.fill(n) }

func (w *window) fill(n int) bool {
	kept := copy(w.memory, w.data)
	end := kept
	for end < len(w.memory) && w.err == nil {
		var read int
		read, w.err = w.in.Read(w.memory[end:])
		end += read
	}
	for fresh := w.memory[kept:end]; len(fresh) > 0; {
		if w.afterCR && fresh[0] == '\n' {
			fresh[0], fresh = '\r', fresh[1:]
		}
		i := bytes.IndexByte(fresh, '\r')
		if w.afterCR = i >= 0; !w.afterCR {
			break
		}
		fresh[i], fresh = '\n', fresh[i+1:]
	}
	w.data = w.memory[:end]
	return end >= n
}

// broken returns the error that cut the stream short, or nil if it only ended.
func (w *window) broken() error {
	if errors.Is(w.err, io.EOF) {
		return nil
	}
	return w.err
}

// startLine moves into the next line, past a byte-order mark: joined files have one each.
func (w *window) startLine() error {
	w.line++
	if w.need(1) && w.data[0] == '\r' {
		w.data = w.data[1:]
	}
	if !w.need(1) {
		return w.err
	}
	w.need(3)
	w.data = bytes.TrimPrefix(w.data, []byte("\uFEFF"))
	return nil
}

// skip moves past the end of the line.
func (w *window) skip() error {
	for w.need(1) {
		if i := bytes.IndexByte(w.data, '\n'); i >= 0 {
			w.data = w.data[i+1:]
			return nil
		}
		w.data = nil
	}
	return w.broken()
}

func (w *window) origin() (Origin, string) { return Origin{Number: uint64(w.line)}, "line" }
