package benchmark

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/language/display"

	"caravan/internal/language/spelling"
)

// WorldCuisines' column of aliases is noisy. Where a dish has none, a cell may hold a placeholder, or sample JSON about users and servers.
// An alias is a right answer, so one that is in doubt is left out.

type dishAlias struct{ name, language string }

var (
	// noName matches placeholders, the names of fields, transcriptions and glosses.
	noName     = regexp.MustCompile(`[_ˈˌː˥˦˧˨˩\[\]{}/;:]|^lit\.|^\P{L}*$|^(?i:name|alias|section|language|translation|meaning|pinyin|jyutping|rtgs|jawi)$`)
	nameFields = []string{"name", "term", "word", "alternative_name"}
)

// languageNames has the English name of each language, in lower case.
var languageNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, base := range display.Values.BaseLanguages() {
		names[strings.ToLower(display.English.Languages().Name(base))] = true
	}
	return names
})

// hasLanguage is true of a label such as "Mexican Spanish", and false of "not_stated".
func (a dishAlias) hasLanguage() bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(a.language)), func(word string) bool { return languageNames()[word] })
}

// isPlausibleFor reports whether an alias has a letter that sample JSON would not, or starts a word as the dish's name does.
func (a dishAlias) isPlausibleFor(dish string) bool {
	const sharedLetters = 4
	return strings.ContainsFunc(a.name, func(r rune) bool { return r > unicode.MaxASCII }) ||
		slices.ContainsFunc(strings.Fields(strings.ToLower(dish)), func(word string) bool {
			return len(word) >= sharedLetters && strings.Contains(" "+strings.ToLower(a.name), " "+word[:sharedLetters])
		})
}

// dishAliases reads a Python or JSON list of objects. Each maps a name to its language, or has those two as fields.
// A cell is believed if it gives the language of some alias. Of any other cell, only the aliases that are plausible by themselves are kept.
func dishAliases(dish, cell string) (aliases []dishAlias, isRead bool) {
	var entries []map[string]any
	if cell != "" && json.Unmarshal([]byte(pythonAsJSON(cell)), &entries) != nil {
		return nil, false
	}
	for _, entry := range entries {
		alias := readDishAlias(entry)
		if alias.language != "" && !noName.MatchString(alias.name) && !languageNames()[strings.ToLower(alias.name)] && isShortLine(alias.name) {
			aliases = append(aliases, alias)
		}
	}
	if slices.ContainsFunc(aliases, dishAlias.hasLanguage) {
		return aliases, true
	}
	return slices.DeleteFunc(aliases, func(a dishAlias) bool { return !a.isPlausibleFor(dish) }), true
}

func readDishAlias(entry map[string]any) (alias dishAlias) {
	for key, value := range entry {
		text, _ := value.(string)
		switch {
		case len(entry) == 1:
			alias = dishAlias{key, text}
		case key == "language":
			alias.language = text
		case slices.Contains(nameFields, key) && len(entry) == 2:
			alias.name = text
		}
	}
	alias.name = spelling.Clean(alias.name)
	return alias
}
