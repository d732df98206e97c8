// Package cutting packs documents into blocks. How a document is cut depends on nothing but itself.
package cutting

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/matcher"
	"caravan/topics"
)

// overlap is how much of its neighbours a piece has on each side as it is written: enough for a match, and the passage or sentence around it.
const overlap = 2 * matcher.Margin

// Surroundings is the most that a piece holds besides what it owns.
const Surroundings = 2*(overlap+matcher.Margin+2*utf8.UTFMax) + language.MaxCluster

// Cutter keeps its memory from one source to the next.
type Cutter struct {
	Size int             // The most in a block: well over Surroundings and a URL.
	Fold *language.Rules // Those of any job that folds the text.

	buffer, urls []byte
}

// Cut emits all the documents that appendDocument gives, each ending in a line feed, until it returns io.EOF. There is always at least one block.
// If origin is not nil, it is that of the latest document, and the blocks list their documents. emit must not keep a block's slices.
func (c *Cutter) Cut(appendDocument func([]byte) ([]byte, error), origin *corpus.Origin, emit func(topics.Block) error) error {
	if c.buffer == nil {
		c.buffer = make([]byte, 0, 2*c.Size)
	}
	b, listed := topics.Block{Text: c.buffer}, 0 // A text that a long document has outgrown is not kept.
	flush := func() error {
		err := emit(b)
		b, listed, c.urls = topics.Block{Text: c.buffer, Ends: b.Ends[:0], Numbers: b.Numbers[:0], URLs: b.URLs[:0]}, 0, c.urls[:0]
		return err
	}
	for {
		text, err := appendDocument(b.Text)
		if errors.Is(err, io.EOF) {
			return flush()
		} else if err != nil {
			return err
		}
		document, url, listing := text[b.To:], []byte(nil), 0
		if origin != nil {
			url = origin.URL[:min(len(origin.URL), corpus.MaxURL)]
			listing = topics.DocumentBytes + len(url)
		}
		switch {
		case len(document) == 0:
			continue
		case len(text)+listed+listing <= c.Size:
			b.Text = text
		default:
			if b.To > 0 {
				err = flush()
			}
			if err == nil && len(document)+listing > c.Size {
				if err = c.cutUp(document, origin, url, emit); err == nil {
					continue
				}
			}
			if err != nil {
				return err
			}
			b.Text = append(c.buffer, document...)
		}
		if b.To, listed = len(b.Text), listed+listing; origin != nil {
			c.urls = append(c.urls, url...)
			b.Ends, b.Numbers, b.URLs = append(b.Ends, b.To), append(b.Numbers, int64(origin.Number)), append(b.URLs, c.urls[len(c.urls)-len(url):])
		}
	}
}

// cutUp emits a long document as pieces that overlap.
func (c *Cutter) cutUp(document []byte, origin *corpus.Origin, url []byte, emit func(topics.Block) error) error {
	form := cmp.Or(c.Fold, language.Plain()).Form(c.Fold != nil)
	for from, piece := 0, 1; from < len(document); piece++ {
		to := characterStart(document, from+c.Size-Surroundings-topics.DocumentBytes-len(url))
		first, last := boundary(form, document, from-overlap), boundary(form, document, to+overlap)
		// The overlap could hold nothing but characters that the form drops, so what lies beyond it comes too, already in the form.
		before, after := endInForm(form, document[:first]), startInForm(form, document[last:])
		b := topics.Block{Text: slices.Concat(before, document[first:last], after), From: len(before) + from - first, To: len(before) + to - first}
		if origin != nil {
			b.Ends, b.Numbers, b.URLs, b.Piece = []int{b.To}, []int64{int64(origin.Number)}, [][]byte{url}, piece
		}
		if err := emit(b); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// endInForm returns the last Margin bytes of a text's form.
func endInForm(form *language.Form, text []byte) (end []byte) {
	for len(text) > 0 && len(end) < matcher.Margin {
		at := boundary(form, text, len(text)-matcher.Margin)
		text, end = text[:at], []byte(form.String(string(text[at:])+string(end)))
	}
	return end[max(0, len(end)-matcher.Margin):]
}

// startInForm returns the first Margin bytes of a text's form.
func startInForm(form *language.Form, text []byte) (start []byte) {
	for len(text) > 0 && len(start) < matcher.Margin {
		at := boundary(form, text, matcher.Margin)
		text, start = text[at:], []byte(form.String(string(start)+string(text[:at])))
	}
	return start[:min(len(start), matcher.Margin)]
}

// boundary returns an offset in text, near at, that is not inside a cluster.
func boundary(form *language.Form, text []byte, at int) int {
	return form.Boundary(text, characterStart(text, at))
}

// characterStart returns the nearest offset in text, at or before at, that is not inside a character.
func characterStart(text []byte, at int) int {
	if at <= 0 || at >= len(text) {
		return max(0, min(at, len(text)))
	}
	for back := range min(utf8.UTFMax, at+1) {
		if utf8.RuneStart(text[at-back]) {
			return at - back
		}
	}
	return at // A run of stray continuation bytes.
}
