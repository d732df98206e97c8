package corpus

import "bytes"

// textLines reads plain text, with a document on each line that is not blank.
type textLines struct{ *window }

func (t textLines) next(dst []byte) ([]byte, error) {
	for start := len(dst); ; dst = dst[:start] {
		if err := t.startLine(); err != nil {
			return dst, err
		}
		for ended := false; !ended; {
			if !t.need(1) {
				if err := t.broken(); err != nil {
					return dst, err
				}
				break
			}
			var part, rest []byte
			part, rest, ended = bytes.Cut(t.data, []byte{'\n'})
			if len(dst)-start+len(part) > MaxDocument {
				return dst, errTooLong
			}
			if bytes.IndexByte(part, 0) >= 0 {
				return dst, errNUL
			}
			dst, t.data = append(dst, part...), rest
		}
		if len(bytes.TrimSpace(dst[start:])) > 0 {
			return dst, nil
		}
	}
}
