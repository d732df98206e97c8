// Package finetune prepares the data for a token classifier, and has modelserver/ train it.
package finetune

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The tasks that can be trained.
const (
	NER = "ner"
	POS = "pos"
)

const maxFileBytes = 1 << 30

// Sentence is words and their tags.
type Sentence struct {
	Words []string `json:"words"`
	Tags  []string `json:"tags"`

	// Entities is what it teaches the model to find. With distant supervision they are
	// the benchmark's spellings, without the proclitic that a tagged word may have.
	Entities []string `json:"-"`
}

// ReadFile reads CoNLL (a word first on each line and its IOB tag last), which is for
// NER, or CoNLL-U, which is for part of speech. Either may be under gzip.
func ReadFile(path string) (sentences []Sentence, task string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	var plain io.Reader = file
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		if plain, err = gzip.NewReader(file); err != nil {
			return nil, "", fmt.Errorf("%s: %w", path, err)
		}
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(bufio.NewReader(plain), unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err == nil && len(text) > maxFileBytes {
		err = fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)
	}
	if err == nil {
		sentences, task, err = parse(string(text))
	}
	if err != nil {
		return nil, "", fmt.Errorf("%s: %w", path, err)
	}
	return sentences, task, nil
}

var (
	lineEnd     = regexp.MustCompile("\r\n|\r|\n")
	entityTag   = regexp.MustCompile(`^(O|[BIESLU]-\S+)$`)
	treebankRow = regexp.MustCompile(`^\d+([-.]\d+)?(\t[^\t]*){9}$`)
)

func parse(text string) (sentences []Sentence, task string, err error) {
	var current Sentence
	for i, line := range append(lineEnd.Split(text, -1), "") {
		line = strings.Trim(line, " \t\uFEFF")
		fields := strings.FieldsFunc(line, func(r rune) bool { return r == ' ' || r == '\t' })
		switch {
		case !utf8.ValidString(line):
			return nil, "", fmt.Errorf("line %d is not UTF-8", i+1)
		case line == "" || fields[0] == "-DOCSTART-":
			if len(current.Words) > 0 {
				if task == NER {
					current.Entities = entitiesOf(current)
				}
				sentences, current = append(sentences, current), Sentence{}
			}
		case task != NER && treebankRow.MatchString(line):
			// A range (1-2) and an empty node (1.1) only restate the words.
			if columns := strings.Split(line, "\t"); !strings.ContainsAny(columns[0], "-.") {
				if columns[3] == "_" || columns[3] == "" {
					return nil, "", fmt.Errorf("line %d: the word has no UPOS tag", i+1)
				}
				current.Words, current.Tags = append(current.Words, columns[1]), append(current.Tags, columns[3])
			}
			task = POS
		// "#" can be a word, and a comment can end in "O".
		case task != POS && len(fields) > 1 && entityTag.MatchString(fields[len(fields)-1]) && (fields[0] != "#" || !strings.Contains(line, "=")):
			task, current.Words, current.Tags = NER, append(current.Words, fields[0]), append(current.Tags, fields[len(fields)-1])
		case !strings.HasPrefix(line, "#") || len(current.Words) > 0:
			return nil, "", fmt.Errorf("line %d: expected a word and then an IOB tag such as B-LOC, or CoNLL-U's ten columns, but found %.60q", i+1, line)
		}
	}
	if len(sentences) == 0 {
		return nil, "", fmt.Errorf("it has no sentence")
	}
	return sentences, task, nil
}

func entitiesOf(s Sentence) (entities []string) {
	open := "" // The label that the next word could go on with.
	for i, tag := range s.Tags {
		position, label, _ := strings.Cut(tag, "-")
		if strings.Contains("IEL", position) && label == open {
			entities[len(entities)-1] += " " + s.Words[i]
		} else if position != "O" {
			entities = append(entities, s.Words[i])
		}
		if open = label; !strings.Contains("BI", position) {
			open = ""
		}
	}
	return entities
}
