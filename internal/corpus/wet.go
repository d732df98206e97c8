package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
)

// wetRecords reads the text that Common Crawl extracts: WARC records, of which those of the type conversion are documents.
type wetRecords struct {
	in     *bufio.Reader
	record int
	url    []byte
	unread int // Of the record's body.
}

const maxHeaderLine = 128 << 10

func (w *wetRecords) next(dst []byte) ([]byte, error) {
	for {
		kind, err := w.header()
		switch {
		case err != nil:
			return dst, err
		case kind == "response" || kind == "resource":
			return dst, errors.New("it holds pages as they were fetched; count the crawl's WET files, which hold their text")
		case kind != "conversion":
			if err := w.skip(); err != nil {
				return dst, err
			}
			continue
		case w.unread > MaxDocument:
			return dst, errTooLong
		}
		start := len(dst)
		dst = slices.Grow(dst, w.unread+1)[:start+w.unread]
		_, err = io.ReadFull(w.in, dst[start:])
		return dst, unexpected(err)
	}
}

// header returns a record's type, or io.EOF if there is no other record.
func (w *wetRecords) header() (kind string, err error) {
	w.record, w.unread, w.url = w.record+1, -1, w.url[:0]
	for begun := false; ; {
		line, err := w.in.ReadSlice('\n')
		name, value, _ := bytes.Cut(bytes.TrimSpace(line), []byte{':'})
		switch {
		case errors.Is(err, io.EOF) && !begun && len(name) == 0:
			return "", io.EOF
		case errors.Is(err, bufio.ErrBufferFull), !begun && len(name) > 0 && !bytes.HasPrefix(name, []byte("WARC/")):
			return "", fmt.Errorf("expected a WARC header, found %.20q", line)
		case err != nil:
			return "", unexpected(err)
		case !begun:
			begun = len(name) > 0
		case bytes.EqualFold(name, []byte("WARC-Type")):
			kind = string(bytes.TrimSpace(value))
		case bytes.EqualFold(name, []byte("WARC-Target-URI")):
			w.url = append(w.url[:0], bytes.Trim(value, " \t<>")...) // Version 1.0 of the standard has the brackets.
		case bytes.EqualFold(name, []byte("Content-Length")):
			if w.unread, err = strconv.Atoi(string(bytes.TrimSpace(value))); err != nil {
				w.unread = -1
			}
		case len(name) == 0 && w.unread < 0:
			return "", errors.New("its header has no valid Content-Length")
		case len(name) == 0:
			return kind, nil
		}
	}
}

func (w *wetRecords) skip() error {
	_, err := w.in.Discard(w.unread)
	return unexpected(err)
}

func (*wetRecords) otherFields() []string { return nil }

func (w *wetRecords) origin() (Origin, string) { return Origin{uint64(w.record), w.url}, "record" }

// unexpected is for where the data must go on.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
