package corpus

import (
	"bytes"
	"errors"
	"io"
)

// textLines reads plain text, with a document on each line that is not blank.
type textLines struct{ *window }

func (t textLines) next(dst []byte) (_ []byte, err error) {
	for start := len(dst); ; {
		dst, err = t.appendLine(dst[:start], start+MaxDocument)
		if err != nil || !isBlank(dst[start:]) {
			return dst, err
		}
	}
}

func (textLines) otherFields() []string { return nil }

// appendLine appends the next line, unless dst would then be longer than limit.
func (t textLines) appendLine(dst []byte, limit int) ([]byte, error) {
	if err := t.startLine(); err != nil {
		return dst, err
	}
	for t.need(1) {
		part, rest, ended := bytes.Cut(t.data, []byte{'\n'})
		if len(part) > 0 && len(dst)+len(part) > limit {
			return dst, errTooLong
		}
		if bytes.IndexByte(part, 0) >= 0 {
			return dst, errNUL
		}
		dst, t.data = append(dst, part...), rest
		if ended {
			return dst, nil
		}
	}
	return dst, t.broken()
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }

// textBlocks reads plain text in which a blank line ends a document, as in CC-100.
type textBlocks struct {
	textLines
	first int // The document's first line.
}

func (t *textBlocks) next(dst []byte) (_ []byte, err error) {
	start := len(dst)
	dst, err = t.textLines.next(dst)
	t.first = t.line
	for err == nil {
		end := len(dst)
		dst, err = t.appendLine(append(dst, '\n'), start+MaxDocument)
		if errors.Is(err, io.EOF) || (err == nil && isBlank(dst[end:])) {
			return dst[:end], nil
		}
	}
	return dst, err
}

// skip moves past the rest of the document.
func (t *textBlocks) skip() (err error) {
	var line []byte
	for err = t.window.skip(); err == nil; {
		line, err = t.appendLine(line[:0], MaxDocument)
		if IsBad(err) {
			err = t.window.skip()
		} else if err == nil && isBlank(line) {
			return nil
		}
	}
	return err
}

func (t *textBlocks) origin() (Origin, string) {
	return Origin{Number: uint64(t.first)}, "the document at line"
}
