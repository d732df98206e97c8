package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"caravan/internal/language/spelling"
)

// LanguageName returns a language's English name, or else its code.
func LanguageName(code string) string {
	if tag, err := language.Parse(code); err == nil {
		return cmp.Or(display.English.Languages().Name(tag), code)
	}
	return code
}

// Language returns the index of a --lang flag. With none, it is the language that is not English.
func (b *Benchmark) Language(code string) (int, error) {
	if code == "" && b.Languages[1] == English {
		return 0, nil
	}
	i := slices.Index(b.Languages[:], strings.ToLower(code))
	if i < 0 {
		return 0, fmt.Errorf("--lang takes %s or %s, not %q", b.Languages[0], b.Languages[1], code)
	}
	return i, nil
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

// Writing systems that are not one Unicode script of the same name.
var compoundScripts = map[string][]string{
	"Jpan": {"Han", "Hiragana", "Katakana"}, "Kore": {"Hangul", "Han"}, "Hans": {"Han"}, "Hant": {"Han"},
}

// expectedScripts returns the scripts in which a language is written or, if that is not known, its spellings mostly are.
func (b *Benchmark) expectedScripts(lang int) []string {
	if tag, err := language.Parse(b.Languages[lang]); err == nil {
		script, _ := tag.Script()
		if compound := compoundScripts[script.String()]; compound != nil {
			return compound
		}
		if name := display.English.Scripts().Name(script); unicode.Scripts[name] != nil {
			return []string{name}
		}
	}
	return []string{b.Script(lang)}
}

// Languages checks a --languages flag, and returns it in lower case.
func Languages(codes []string) (pair [2]string, err error) {
	if len(codes) == 2 {
		pair = [2]string{strings.ToLower(strings.TrimSpace(codes[0])), strings.ToLower(strings.TrimSpace(codes[1]))}
	}
	if pair[0] == pair[1] || !languageCode.MatchString(pair[0]) || !languageCode.MatchString(pair[1]) {
		return pair, fmt.Errorf("--languages takes two language codes, such as ar,en, not %q", strings.Join(codes, ","))
	}
	return pair, nil
}
