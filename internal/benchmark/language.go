package benchmark

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"caravan/internal/spelling"
)

// LanguageName returns a language's English name, or else its code.
func LanguageName(code string) string {
	if tag, err := language.Parse(code); err == nil {
		return cmp.Or(display.English.Languages().Name(tag), code)
	}
	return code
}

// Script returns the script that most of a language's spellings have a letter of, or "" if none has a letter.
func (b *Benchmark) Script(lang int) (most string) {
	known, spellings := spelling.Scripts{}, map[string]int{}
	for _, e := range b.Entities {
		for script := range known.In(e.Text[lang]) {
			spellings[script]++
		}
	}
	for _, script := range slices.Sorted(maps.Keys(spellings)) {
		if spellings[script] > spellings[most] {
			most = script
		}
	}
	return most
}
