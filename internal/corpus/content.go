package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	vectorized "github.com/segmentio/asm/utf8"
)

// This file refuses what could be read without a fault, but would give wrong counts.

var (
	arrayOfObjects = regexp.MustCompile(`^\s*\[\s*\{\s*"`)
	arrayOfStrings = regexp.MustCompile(`^\s*\[\s*"`)
	wikiDump       = regexp.MustCompile(`^\s*(<\?xml[^>]*>\s*)?<mediawiki[\s>]`)
)

// checkHead takes the first part of a file of lines, the format that it is to be read in, and whether the user has chosen that.
func checkHead(head []byte, format string, isChosen bool) error {
	firstLine, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte{'\n'})
	switch {
	case arrayOfObjects.Match(head), format == JSONLines && arrayOfStrings.Match(head):
		return errors.New(`it is one JSON array, not JSON Lines; put each document on a line of its own, as jq -c '.[] | objects // {text: .}' does`)
	case wikiDump.Match(head):
		return errors.New("it is a Wikipedia XML dump, whose pages are markup and not text; " +
			"the articles' text is in hf://datasets/wikimedia/wikipedia, in a folder for each language, such as 20231101.ar")
	case isList(head):
		return errors.New("it is a list of URLs or paths, not text; to count the shards that it names, give it as list:SOURCE")
	case format != JSONLines && !isChosen && bytes.HasPrefix(firstLine, []byte("{")) && json.Valid(firstLine):
		return errors.New("it is named as plain text, but starts with a JSON object; say which it is with --format jsonl or --format text")
	}
	return nil
}

// checkText returns an error unless a document is UTF-8.
func checkText(text []byte) error {
	if vectorized.Valid(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	before := bytes.ToValidUTF8(text[max(0, at-20):at], nil)
	return badLine(fmt.Sprintf("the text is not UTF-8 (the byte 0x%X after %q); convert it from its encoding, with iconv for example", text[at], before))
}

// checkSize returns an error if a source has documents, but none of them has any text. others is the fields that do.
func checkSize(size Size, field string, others []string) error {
	switch {
	case size.Documents == 0 || size.Lines > 0:
		return nil
	case len(others) == 0:
		return errors.New("every document is empty")
	}
	return fmt.Errorf("the field %q is null or empty in every document%s", field, fieldAdvice(others))
}

// fieldAdvice goes on a message about a field that has no text.
func fieldAdvice(others []string) string {
	if len(others) == 0 {
		return "; --text-field names the one with the text"
	}
	return "; --text-field can name one of " + strings.Join(others, ", ")
}
