package producers

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"caravan/internal/language"
	"caravan/internal/matcher"
)

// cutter packs lines into blocks.
type cutter struct {
	size   int               // The most text in a block: well over twice matcher.Margin.
	folds  []*language.Rules // For each job that the text is for, the rules that fold it, or nil.
	buffer []byte
}

// emitFunc takes a job's block, which owns text[from:to]. It must not keep text.
type emitFunc func(job int, text []byte, from, to int) error

// cut emits all the documents that appendDocument gives, each ending in a line
// feed, until it returns io.EOF. There is always at least one block.
func (c *cutter) cut(appendDocument func([]byte) ([]byte, error), emit emitFunc) error {
	if c.buffer == nil {
		c.buffer = make([]byte, 0, 2*c.size)
	}
	text := c.buffer // One that a long document has outgrown is not kept.
	for {
		var err error
		if text, err = appendDocument(text); errors.Is(err, io.EOF) {
			return c.emitAll(text, emit)
		} else if err != nil {
			return err
		}
		if len(text) <= c.size {
			continue
		}
		for len(text) > c.size {
			end := bytes.LastIndexByte(text[:c.size], '\n') + 1
			if end == 0 {
				end = bytes.IndexByte(text, '\n') + 1
			}
			if err := c.emitAll(text[:end], emit); err != nil {
				return err
			}
			text = text[end:]
		}
		text = append(c.buffer, text...)
	}
}

// emitAll takes lines that fit a block, or one that does not.
func (c *cutter) emitAll(text []byte, emit emitFunc) (err error) {
	for job := 0; job < len(c.folds) && err == nil; job++ {
		if len(text) <= c.size {
			err = emit(job, text, 0, len(text))
		} else {
			err = c.cutLine(job, text, emit)
		}
	}
	return err
}

// cutLine emits a long line as pieces that overlap by a margin.
func (c *cutter) cutLine(job int, line []byte, emit emitFunc) error {
	if fold := c.folds[job]; fold != nil {
		// Otherwise a margin could hold nothing but marks that folding drops.
		line = fold.AppendFolded(make([]byte, 0, len(line)), line)
	}
	for from := 0; from < len(line); {
		to := characterStart(line, from+c.size-2*matcher.Margin)
		first, last := max(0, from-matcher.Margin), min(len(line), to+matcher.Margin)
		if err := emit(job, line[first:last], from-first, to-first); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// characterStart returns the nearest offset, at or before at, that is not inside a character.
func characterStart(text []byte, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for back := range utf8.UTFMax {
		if utf8.RuneStart(text[at-back]) {
			return at - back
		}
	}
	return at // A run of stray continuation bytes.
}
