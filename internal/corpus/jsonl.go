package corpus

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const (
	maxNesting = 1000
	maxKey     = 1 << 20

	// These bound the fields that an error suggests.
	maxOthers      = 20
	maxOthersBytes = 100
)

// jsonLines takes one field from each line of JSON Lines, and checks the rest of the
// line. It is written out because general decoders hold a whole line, which with
// escapes can be six times its document, and are several times slower.
type jsonLines struct {
	*window
	field, urlField string
	scratch, url    []byte

	// Of the line.
	path     []byte // The keys that lead to the value at hand, with dots between them.
	text     []byte
	start    int // Of the document in text.
	hasField bool

	hasText bool     // Some line has had any.
	others  []string // Until then, the other fields that hold some.
}

func (j *jsonLines) next(dst []byte) ([]byte, error) {
	for {
		if err := j.startLine(); err != nil {
			return dst, err
		}
		if j.peek() != '\n' {
			break
		}
		if err := j.skip(); err != nil {
			return dst, err
		}
	}
	switch j.peek() {
	case '{':
	case '[', '"', '<': // As plain text, escapes and markup would be counted wrongly.
		return dst, j.expected("a JSON object on each line")
	default:
		return dst, j.expected("a JSON object on each line (plain text needs --format text)")
	}
	j.text, j.start, j.hasField, j.url, j.path = dst, len(dst), false, j.url[:0], j.path[:0]
	err := j.object(1)
	dst, j.text = j.text, nil
	switch {
	case err != nil:
		return dst, err
	case j.peek() != '\n':
		return dst, j.expected("the end of the line after the object")
	case !j.hasField:
		return dst, badLine(fmt.Sprintf("no field is named %q%s", j.field, fieldAdvice(j.others)))
	}
	if len(dst) > j.start {
		j.hasText, j.others = true, nil
	}
	return dst, j.skip()
}

// object reads one whose fields may be wanted, from its opening brace.
func (j *jsonLines) object(depth int) error {
	j.advance(1)
	start := len(j.path)
	return j.members(func(key []byte) error {
		j.path = append(j.path[:start], key...)
		return j.member(depth)
	})
}

// member reads the value at the path. As in other decoders, the last of two fields of one name stands.
func (j *jsonLines) member(depth int) (err error) {
	isText, holdsText := string(j.path) == j.field, j.isAbove(j.field)
	isSurveyed := !j.hasText && len(j.others) < maxOthers && len(j.path) <= maxOthersBytes
	switch next := j.peek(); {
	case (isText || holdsText) && j.literal("null"): // That is an empty document.
		j.text, j.hasField = j.text[:j.start], true
		return nil
	case isText && j.take('"'):
		j.hasField = true
		j.text, err = j.appendString(j.text[:j.start], MaxDocument)
		return err
	case isText:
		return j.expected(fmt.Sprintf("a string in the field %q", j.field))
	case next == '{' && (holdsText || j.isAbove(j.urlField) || isSurveyed):
		j.path = append(j.path, '.')
		return j.object(depth + 1)
	case next == '"' && isSurveyed && !j.literalAhead(`""`) && !slices.Contains(j.others, string(j.path)):
		j.others = append(j.others, string(j.path))
	}
	if j.urlField != "" && string(j.path) == j.urlField && j.take('"') {
		j.url, err = j.appendString(j.url[:0], MaxDocument)
		return err
	}
	return j.value(depth)
}

// isAbove reports whether the path leads to an object that a field is in.
func (j *jsonLines) isAbove(field string) bool {
	return len(field) > len(j.path) && field[len(j.path)] == '.' && field[:len(j.path)] == string(j.path)
}

func (j *jsonLines) otherFields() []string { return j.others }

func (j *jsonLines) origin() (Origin, string) { return Origin{uint64(j.line), j.url}, "line" }

// peek returns the next byte that is not a blank. The end of the stream reads as the end of a line.
func (j *jsonLines) peek() byte {
	for ; j.need(1); j.data = j.data[1:] {
		if b := j.data[0]; b != ' ' && b != '\t' {
			return b
		}
	}
	return '\n'
}

func (j *jsonLines) take(b byte) bool { return j.peek() == b && j.advance(1) }

func (j *jsonLines) advance(n int) bool {
	j.data = j.data[n:]
	return true
}

func (j *jsonLines) literal(word string) bool { return j.literalAhead(word) && j.advance(len(word)) }

func (j *jsonLines) literalAhead(word string) bool {
	return j.need(len(word)) && string(j.data[:len(word)]) == word
}

func (j *jsonLines) expected(what string) error {
	// A line that stops where the stream broke is not at fault.
	if j.need(longestEscape); j.broken() != nil && len(j.data) < longestEscape {
		return j.broken()
	}
	if rest, _, _ := bytes.Cut(j.data[:min(len(j.data), 60)], []byte{'\n'}); len(rest) > 0 {
		return badLine(fmt.Sprintf("not JSON Lines: expected %s, found %.20q", what, rest))
	}
	return badLine(fmt.Sprintf("not JSON Lines: expected %s, found the end of the line", what))
}

// members reads an object after its opening brace. value reads what follows each key.
func (j *jsonLines) members(value func(key []byte) error) error {
	if j.take('}') {
		return nil
	}
	for {
		if !j.take('"') {
			return j.expected("a field name in quotes")
		}
		var err error
		if j.scratch, err = j.appendString(j.scratch[:0], maxKey); err == errTooLong { //nolint:errorlint // Never wrapped.
			return badLine("a field name is longer than the limit of 1 MiB")
		} else if err != nil {
			return err
		}
		if !j.take(':') {
			return j.expected("a colon")
		}
		if err := value(j.scratch); err != nil {
			return err
		}
		if j.take('}') {
			return nil
		}
		if !j.take(',') {
			return j.expected("a comma or a closing brace")
		}
	}
}

// value checks a value and moves past it.
func (j *jsonLines) value(depth int) error {
	switch {
	case depth > maxNesting:
		return badLine(fmt.Sprintf("values are nested deeper than the limit of %d", maxNesting))
	case j.take('"'):
		var err error
		j.scratch, err = j.appendString(j.scratch[:0], discard)
		return err
	case j.take('{'):
		return j.members(func([]byte) error { return j.value(depth + 1) })
	case j.take('['):
		return j.elements(depth)
	// Python writes the last three for floats that are not finite.
	case j.literal("true"), j.literal("false"), j.literal("null"), j.literal("NaN"), j.literal("Infinity"), j.literal("-Infinity"):
		return nil
	}
	j.oneOf("-")
	ok := j.oneOf("0") || j.digits()
	if ok && j.oneOf(".") {
		ok = j.digits()
	}
	if ok && j.oneOf("eE") {
		j.oneOf("+-")
		ok = j.digits()
	}
	if !ok {
		return j.expected("a value")
	}
	return nil
}

func (j *jsonLines) elements(depth int) error {
	if j.take(']') {
		return nil
	}
	for {
		if err := j.value(depth + 1); err != nil {
			return err
		}
		if j.take(']') {
			return nil
		}
		if !j.take(',') {
			return j.expected("a comma or a closing bracket")
		}
	}
}

func (j *jsonLines) oneOf(set string) bool {
	return j.need(1) && strings.IndexByte(set, j.data[0]) >= 0 && j.advance(1)
}

func (j *jsonLines) digits() (found bool) {
	for j.need(1) && j.data[0]-'0' <= 9 {
		found = j.advance(1)
	}
	return found
}
