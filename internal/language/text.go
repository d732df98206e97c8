package language

import (
	"bytes"
	"iter"
	"sort"
	"strings"
	"unicode/utf8"

	"caravan/internal/language/spelling"
)

// Text is a text in a Form. It can tell where each of its parts is in the text as written.
type Text struct {
	String string
	form   *Form
	edits  []edit // In order.
}

// Span is the bytes of a text from Start up to End.
type Span struct{ Start, End int }

// edit is the part of a cluster that the form has changed.
type edit struct{ written, rewritten Span }

// narrowed leaves out the characters that both sides start with, and those that both end with.
func (e edit) narrowed(written, rewritten []byte) edit {
	was, is := written[e.written.Start:e.written.End], rewritten[e.rewritten.Start:e.rewritten.End]
	for len(was) > 0 {
		_, first := utf8.DecodeRune(was)
		_, last := utf8.DecodeLastRune(was)
		switch {
		case bytes.HasPrefix(is, was[:first]):
			was, is = was[first:], is[first:]
			e.written.Start, e.rewritten.Start = e.written.Start+first, e.rewritten.Start+first
		case bytes.HasSuffix(is, was[len(was)-last:]):
			was, is = was[:len(was)-last], is[:len(is)-last]
			e.written.End, e.rewritten.End = e.written.End-last, e.rewritten.End-last
		default:
			return e
		}
	}
	return e
}

// String returns a text in this form.
func (f *Form) String(written string) string { return f.Rewrite([]byte(written)).String }

// Name returns a spelling as it is sought: as it looks in a table's cell, and in this form.
func (f *Form) Name(written string) string { return f.String(spelling.Clean(written)) }

// Rewrite puts a text in this form. An invalid byte becomes 0xFF, so that two of them cannot join into a character when a mark between them goes.
func (f *Form) Rewrite(written []byte) (t Text) {
	rewritten := make([]byte, 0, len(written))
	for start := 0; start < len(written); {
		kept := f.keptRun(written[start:])
		rewritten, start = append(rewritten, written[start:start+kept]...), start+kept
		before := len(rewritten)
		var size int
		rewritten, size = f.appendFirstCluster(rewritten, written[start:])
		if !bytes.Equal(rewritten[before:], written[start:start+size]) {
			t.edits = append(t.edits, edit{Span{start, start + size}, Span{before, len(rewritten)}}.narrowed(written, rewritten))
		}
		start += size
	}
	t.String, t.form = string(rewritten), f
	return t
}

// keptRun returns how much of a text's start can be copied as it is, which saves rewriting most clusters. It leaves at least one character.
func (f *Form) keptRun(text []byte) (size int) {
	for next := 0; next < len(text); {
		c, width := utf8.DecodeRune(text[next:])
		character := f.Of(c)
		if !character.Starts { // It may change the character before it.
			break
		}
		size, next = next, next+width
		mayRepeatSpace := f.Folded && c == ' '
		if isInvalid(c, width) || !character.Simple || character.Becomes != c || mayRepeatSpace {
			break
		}
	}
	return size
}

// appendFirstCluster rewrites the cluster that a text starts with, and returns its size as written.
func (f *Form) appendFirstCluster(dst, text []byte) (_ []byte, size int) {
	before := len(dst)
	for size < len(text) {
		c, width := utf8.DecodeRune(text[size:])
		invalid, character := isInvalid(c, width), f.Of(c)
		switch {
		case size > 0 && (invalid || character.Starts):
			return dst, size
		case invalid:
			return append(dst, 0xFF), width
		case !character.Simple:
			size += width + f.ClusterRest(text[size+width:])
			return f.appendCharacters(dst[:before], f.Cluster(string(text[:size]))...), size
		}
		dst = f.appendCharacters(dst, character.Becomes)
		size += width
	}
	return dst, size
}

func (f *Form) appendCharacters(dst []byte, characters ...rune) []byte {
	for _, c := range characters {
		repeatsSpace := f.Folded && c == ' ' && len(dst) > 0 && dst[len(dst)-1] == ' '
		if c != spelling.Dropped && !repeatsSpace {
			dst = utf8.AppendRune(dst, c)
		}
	}
	return dst
}

// Occurrences returns those of a name, overlapping ones too, that have at least a standing and end after an offset. The name is in the text's form.
func (t Text) Occurrences(name string, least Standing, after int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := max(0, after-len(name)+1); name != ""; at++ {
			found := strings.Index(t.String[at:], name)
			if found < 0 {
				return
			}
			at += found
			if t.form.Rules.Judge(t.String, at, at+len(name)) >= least && !yield(Span{at, at + len(name)}) {
				return
			}
		}
	}
}

// Written returns where a part of the text is written. It takes the whole of any change that the part reaches into.
func (t Text) Written(part Span) Span {
	sides := func(e edit) (from, to Span) { return e.rewritten, e.written }
	return Span{t.translate(part.Start, sides).Start, t.translate(part.End, sides).End}
}

// Offset returns the offset in the text that an offset as written has become.
func (t Text) Offset(written int) int {
	return t.translate(written, func(e edit) (from, to Span) { return e.written, e.rewritten }).End
}

// translate takes an offset from one side of the edits to the other. The result is empty, unless the offset is inside an edit.
func (t Text) translate(at int, sides func(edit) (from, to Span)) Span {
	begun := sort.Search(len(t.edits), func(i int) bool {
		from, _ := sides(t.edits[i])
		return from.Start >= at && from.End > at
	})
	if begun == 0 {
		return Span{at, at}
	}
	from, to := sides(t.edits[begun-1])
	if at < from.End {
		return to
	}
	at += to.End - from.End
	return Span{at, at}
}
