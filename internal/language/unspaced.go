package language

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
)

// unspacedScripts is those that are written with no spaces between words, by their codes in ISO 15924.
var unspacedScripts = map[string]*unicode.RangeTable{
	"Hans": unicode.Han, "Hant": unicode.Han, "Hira": unicode.Hiragana, "Kana": unicode.Katakana, "Yiii": unicode.Yi,
	"Thai": unicode.Thai, "Laoo": unicode.Lao, "Khmr": unicode.Khmer, "Mymr": unicode.Myanmar, "Java": unicode.Javanese, "Bali": unicode.Balinese,
	"Lana": unicode.Tai_Tham, "Tavt": unicode.Tai_Viet, "Tale": unicode.Tai_Le, "Talu": unicode.New_Tai_Lue,
}

// Doubt returns a warning if a language has no file, and most of its texts are in a script that has no spaces. Otherwise it is "".
func (c Catalog) Doubt(column string, texts []string) string {
	if c.For(column) != Plain() {
		return ""
	}
	scripts, unspaced := slices.Collect(maps.Values(unspacedScripts)), 0
	for _, text := range texts {
		if strings.ContainsFunc(text, func(c rune) bool { return unicode.In(c, scripts...) }) {
			unspaced++
		}
	}
	if 2*unspaced <= len(texts) {
		return ""
	}
	return needsFile(column)
}

// CheckCorpus returns an error if a corpus has no spaces between its words, and no file says where they end. names is the spellings, if they are known.
func (c Catalog) CheckCorpus(corpus, spellings string, names []string) error {
	rules := c.ForCorpus(corpus, spellings)
	if doubt := c.Doubt(spellings, names); doubt != "" && rules == Plain() {
		return errors.New(doubt)
	}
	script, _ := language.Make(corpus).Script()
	if unspacedScripts[script.String()] != nil && c.For(corpus) == Plain() && !rules.Unspaced() {
		return errors.New(needsFile(corpus))
	}
	return nil
}

func needsFile(column string) string {
	return column + " has no language file, and its text has no spaces between words, so most mentions would be missed in counts, by contains and in NER: " +
		"write one, as `caravan languages th` shows, and list it under languages in the study file"
}
