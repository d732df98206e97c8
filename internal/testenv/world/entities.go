package world

import "fmt"

// Word is an Arabic spelling and what is true of it.
type Word struct {
	Text     string
	Counts   map[string]int // By counting rule.
	Overlap  int            // Its count in other languages.
	Listed   string         // Its part of speech in the word list, if it is there.
	Article  bool           // The spelling has ال, and the word list has it without.
	Tokens   int
	Ordinary bool // One of its several tokens is in the word list.
}

// Entity may share its word with others.
type Entity struct {
	*Word
	ID, Type, Culture, Country, Source, English string
}

// IsPolysemous says whether a rule of polysemy flags the word, as a name of some type.
func (w *Word) IsPolysemous(kind, rule string) bool {
	ordinary := w.Listed == "ADJ" || (w.Listed == "NOUN" && kind != "food")
	return map[string]bool{"default": ordinary, "exact": ordinary && !w.Article, "any": w.Listed != ""}[rule]
}

// In returns the spelling in a language.
func (e *Entity) In(lang string) string {
	return map[bool]string{true: e.English, false: e.Text}[lang == "en"]
}

// Western is 1 or 0.
func (e *Entity) Western() float64 { return One(e.Culture == "Western") }

// ArabicWord returns a different word for each number.
// Its letters start no proclitic, and all words are as long, so none occurs by accident.
func ArabicWord(n int) string {
	letters, text := []rune("تجحدرزسصطعقمنه"), ""
	for range 4 {
		text, n = text+string(letters[n%len(letters)]), n/len(letters)
	}
	return text
}

// Invent returns so many entities of each culture, the Arab ones first.
func Invent(kind string, each int) (entities []*Entity) {
	for i := range 2 * each {
		entities = append(entities, &Entity{
			Word: &Word{Text: ArabicWord(i)}, English: fmt.Sprintf("N%03d", i), ID: fmt.Sprint(kind, "/", i), Type: kind, Culture: []string{"Arab", "Western"}[i/each],
		})
	}
	return entities
}

// Numbered returns the ids of so many contexts.
func Numbered(n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("c", i))
	}
	return ids
}

// One is 1 for true and 0 for false.
func One(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
