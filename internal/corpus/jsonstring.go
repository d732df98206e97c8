package corpus

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	longestEscape = len(`\uD83D\uDE00`)

	// discard, as a limit, means that a string is only checked.
	discard = -1
)

var (
	escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

	hexDigits = func() (values [256]rune) {
		for b := range values {
			values[b] = -1
		}
		for value := range rune(16) {
			values["0123456789abcdef"[value]], values["0123456789ABCDEF"[value]] = value, value
		}
		return values
	}()
)

// appendString reads a string after its opening quote. Bytes that are not UTF-8
// pass through, and half a surrogate pair becomes U+FFFD.
func (j *jsonLines) appendString(dst []byte, limit int) ([]byte, error) {
	for start := len(dst); ; {
		// Unless the stream ends here, stop where an escape could be cut in two.
		reserve := 0
		if j.need(longestEscape) {
			reserve = longestEscape - 1
		}
		var stuck bool
		dst, j.data, stuck = unescape(dst, j.data, reserve)
		switch {
		case limit == discard:
			dst = dst[:start]
		case len(dst)-start > limit:
			return dst, errTooLong
		}
		switch {
		case stuck && j.data[0] == '"':
			j.advance(1)
			return dst, nil
		case stuck && j.data[0] == '\\':
			return dst, j.expected("a valid escape")
		case stuck || !j.need(1):
			return dst, j.expected("more text or a closing quote")
		}
	}
}

// unescape copies text until no more than reserve bytes are left, or it is stuck
// at a quote, a control character or a bad escape.
func unescape(dst, data []byte, reserve int) (_, rest []byte, stuck bool) {
	for len(data) > reserve {
		if data[0] != '\\' {
			n := plainRun(data)
			if n == 0 {
				return dst, data, true
			}
			dst, data = append(dst, data[:n]...), data[n:]
			continue
		}
		if r := unicodeEscape(data); r >= 0 {
			data = data[6:]
			if utf16.IsSurrogate(r) {
				if r = utf16.DecodeRune(r, unicodeEscape(data)); r != utf8.RuneError {
					data = data[6:]
				}
			}
			dst = utf8.AppendRune(dst, r)
			continue
		}
		if len(data) < 2 || escapes[data[1]] == 0 {
			return dst, data, true
		}
		dst, data = append(dst, escapes[data[1]]), data[2:]
	}
	return dst, data, false
}

// unicodeEscape returns the value of a leading \uXXXX, or a negative number.
func unicodeEscape(data []byte) rune {
	if len(data) < 6 || data[0] != '\\' || data[1] != 'u' {
		return -1
	}
	return hexDigits[data[2]]<<12 | hexDigits[data[3]]<<8 | hexDigits[data[4]]<<4 | hexDigits[data[5]]
}

// plainRun returns how many bytes come before a quote, backslash or control character.
func plainRun(data []byte) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	n := 0
	// Fast path, eight at a time. Subtracting sets the top bit of the first byte that is too small.
	for ; n+8 <= len(data); n += 8 {
		x := binary.LittleEndian.Uint64(data[n : n+8])
		if special := ((x - ' '*ones) | (x ^ '"'*ones - ones) | (x ^ '\\'*ones - ones)) &^ x & tops; special != 0 {
			return n + bits.TrailingZeros64(special)/8
		}
	}
	for n < len(data) && data[n] >= ' ' && data[n] != '"' && data[n] != '\\' {
		n++
	}
	return n
}
