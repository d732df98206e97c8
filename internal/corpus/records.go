package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// Records reads the records of a topic, which hold a document each.
type Records struct {
	Size
	parser *jsonLines // nil for plain text.
}

// NewRecords takes JSON unless the format is Text.
func NewRecords(options Options) (*Records, error) {
	switch cmp.Or(options.Format, JSONLines) {
	case JSONLines:
		return &Records{parser: &jsonLines{window: &window{memory: make([]byte, 4*longestEscape), err: io.EOF}, field: options.TextField, urlField: options.URLField}}, nil
	case Text:
		return &Records{}, nil
	}
	return nil, fmt.Errorf("a topic's records can be %s or %s, not %s", JSONLines, Text, options.Format)
}

// Append appends a record's document and a line feed to dst, or nothing if the record is blank or bad. It may change value.
func (r *Records) Append(dst, value []byte) ([]byte, error) {
	value = bytes.TrimPrefix(value, []byte("\uFEFF"))
	if len(bytes.TrimSpace(value)) == 0 {
		return dst, nil
	}
	longer, err := r.parse(dst, value)
	text := longer[len(dst):]
	if err == nil && !utf8.Valid(text) {
		err = Misencoded(uint64(len(text)-len(bytes.ToValidUTF8(text, nil))), uint64(len(text)))
	}
	if err != nil {
		r.BadLines++
		return dst, err
	}
	longer = append(longer, '\n')
	r.measure(longer[len(dst):])
	return longer, nil
}

// URL returns that of the last document.
func (r *Records) URL() []byte {
	if r.parser == nil {
		return nil
	}
	return r.parser.url
}

func (r *Records) parse(dst, value []byte) ([]byte, error) {
	switch {
	case r.parser != nil:
	case len(value) > MaxDocument:
		return dst, errTooLong
	case bytes.IndexByte(value, 0) >= 0:
		return dst, errNUL
	default:
		return append(dst, value...), nil
	}
	// A record's object may be spread over lines.
	for _, end := range []byte("\r\n") {
		for rest := value; bytes.IndexByte(rest, end) >= 0; {
			rest = rest[bytes.IndexByte(rest, end):]
			rest[0] = ' '
		}
	}
	r.parser.data = value
	longer, err := r.parser.next(dst)
	if errors.Is(err, io.EOF) {
		err = errors.New("it holds no JSON object")
	}
	return longer, err
}
