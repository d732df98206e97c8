// Package finetune prepares the data for a token classifier, and has modelserver/ train it.
package finetune

import (
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"caravan/internal/base/packing"
	"caravan/internal/language/spelling"
)

// The tasks that can be trained.
const (
	NER = "ner"
	POS = "pos"
)

const (
	maxFileBytes  = 1 << 30
	exampleWords  = 60
	documentStart = "-DOCSTART-"
	uposColumn    = 3
)

// Sentence is words and their tags.
type Sentence struct {
	Words []string `json:"words"`
	Tags  []string `json:"tags"`
	Text  string   `json:"text,omitempty"` // What the words are part of, in a language with no spaces.

	// Entities is what it teaches the model to find. With distant supervision they are
	// the benchmark's spellings, without the proclitic that a tagged word may have.
	Entities []string `json:"-"`
}

// Example shows the first sentence with an entity, or else the first, as words in quotes with their tags.
func Example(sentences []Sentence) string {
	s := sentences[max(0, slices.IndexFunc(sentences, func(s Sentence) bool { return len(s.Entities) > 0 }))]
	var pairs []string
	for i, word := range s.Words[:min(len(s.Words), exampleWords)] {
		pairs = append(pairs, fmt.Sprintf("%q/%s", word, s.Tags[i]))
	}
	if len(s.Words) > exampleWords {
		pairs = append(pairs, "…")
	}
	return strings.Join(pairs, " ")
}

// ReadFile reads CoNLL (a word and its IOB tag on each line), which is for NER,
// or CoNLL-U, which is for part of speech. Either may be compressed.
func ReadFile(path string) (sentences []Sentence, task string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	text, err := readText(path, file)
	if err == nil {
		sentences, task, err = parse(text)
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return sentences, task, nil
}

func readText(name string, stored io.Reader) (string, error) {
	plain, err := packing.Open(name, stored)
	if err != nil {
		return "", err
	}
	defer plain.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(plain, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return "", packing.Damaged(err)
	}
	if len(text) > maxFileBytes {
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	return string(text), nil
}

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	treebankRow = regexp.MustCompile(`^\d+([-.]\d+)?(\t[^\t]*){9}$`)
)

// line is one that is not blank.
type line struct {
	number int
	text   string
}

func (l line) tabbed() bool { return strings.Contains(l.text, "\t") }

func (l line) unexpected() error {
	return fmt.Errorf("line %d: expected a word and then an IOB tag such as B-LOC, or CoNLL-U's ten columns, but found %.60q", l.number, l.text)
}

func parse(text string) (sentences []Sentence, task string, err error) {
	blocks, err := splitBlocks(text)
	if err != nil {
		return nil, "", err
	}
	if isTreebank(blocks) {
		task = POS
		sentences, err = parseTreebank(blocks)
	} else {
		task = NER
		sentences, err = parseEntities(blocks)
	}
	if err == nil && len(sentences) == 0 {
		err = errors.New("it has no sentence")
	}
	return sentences, task, err
}

// splitBlocks returns the lines of each sentence, with the comments before it.
func splitBlocks(text string) (blocks [][]line, err error) {
	number, open := 0, false
	for text := range strings.Lines(lineEnds.Replace(text)) {
		number++
		switch text = strings.Trim(text, " \t\n\uFEFF"); {
		case !utf8.ValidString(text):
			return nil, fmt.Errorf("line %d is not UTF-8", number)
		case spelling.Clean(text) == "", strings.Contains(text, documentStart) && slices.Contains(strings.Fields(text), documentStart):
			open = false
		case open:
			blocks[len(blocks)-1] = append(blocks[len(blocks)-1], line{number, text})
		default:
			blocks, open = append(blocks, []line{{number, text}}), true
		}
	}
	return blocks, nil
}

// isTreebank goes by the first word. Numbered NER data can have ten columns too.
func isTreebank(blocks [][]line) bool {
	for _, block := range blocks {
		for _, l := range block {
			if !strings.HasPrefix(l.text, "#") {
				return treebankRow.MatchString(l.text) && !isTag(strings.Split(l.text, "\t")[uposColumn])
			}
		}
	}
	return false
}

func parseTreebank(blocks [][]line) (sentences []Sentence, err error) {
	for _, block := range blocks {
		var s Sentence
		for _, l := range block {
			switch columns := strings.Split(l.text, "\t"); {
			case strings.HasPrefix(l.text, "#") && len(s.Words) == 0:
			case !treebankRow.MatchString(l.text):
				return nil, l.unexpected()
			case strings.ContainsAny(columns[0], "-."): // A range (1-2) and an empty node (1.1) only restate the words.
			case columns[uposColumn] == "_" || spelling.Clean(columns[uposColumn]) == "":
				return nil, fmt.Errorf("line %d: the word has no UPOS tag", l.number)
			default:
				s.Words, s.Tags = append(s.Words, columns[1]), append(s.Tags, spelling.Clean(columns[uposColumn]))
			}
		}
		if len(s.Words) > 0 {
			sentences = append(sentences, s)
		}
	}
	return sentences, nil
}
