// Package lexicon reads a word list.
package lexicon

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

// Entry is a word in one part of speech and, if the list tells them apart, one sense.
type Entry struct{ Word, POS, Sense string }

// The rules single out these two parts of speech, under whichever tag set.
var tags = map[string]string{
	"NOUN": "NOUN", "N": "NOUN", "NN": "NOUN", "NNS": "NOUN", "COMMON NOUN": "NOUN",
	"PROPN": "PROPN", "PROPER NOUN": "PROPN", "PROPER NAME": "PROPN", "NOUN PROP": "PROPN", "NAME": "PROPN", "NNP": "PROPN", "NNPS": "PROPN", "NP": "PROPN", "PN": "PROPN",
}

// Read returns a table's distinct entries in order, and their digest.
func Read(path string) (entries []Entry, version string, err error) {
	t, err := table.Read(path, "word", "pos")
	if err != nil {
		return nil, "", err
	}
	written := spelling.Labels{}
	for _, row := range t.Rows {
		pos := strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToUpper(row.Get("pos")))
		// In NFC, أ is one letter, as it is in spellings and in nearly all text.
		e := Entry{norm.NFC.String(row.Get("word")), cmp.Or(tags[strings.ToUpper(spelling.LabelKey(pos))], pos), norm.NFC.String(row.Get("sense"))}
		switch {
		case e.Word == "" || e.POS == "":
			return nil, "", row.Errorf("a row needs both a word and its part of speech")
		case strings.ContainsAny(e.POS, ",;/|"):
			return nil, "", row.Errorf("%.40q is several parts of speech; give each a row", row.Get("pos"))
		case utf8.RuneCountInString(e.Word) > spelling.MaxLength:
			return nil, "", row.Errorf("the word is longer than the limit of %d characters", spelling.MaxLength)
		}
		entries = append(entries, e)
		written[e.POS]++
	}
	// "VERB." beside "VERB" would give a word two parts of speech.
	usual := written.Usual()
	for i := range entries {
		entries[i].POS = usual[entries[i].POS]
	}
	if len(entries) == 0 {
		return nil, "", fmt.Errorf("%s has no words", path)
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Word, b.Word), cmp.Compare(a.POS, b.POS), cmp.Compare(a.Sense, b.Sense))
	})
	entries = slices.Compact(entries)
	var parts []string
	for _, e := range entries {
		parts = append(parts, e.Word, e.POS, e.Sense)
	}
	return entries, digest.Short(parts...), nil
}
