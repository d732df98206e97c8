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

// DefaultLanguage returns the only language, or the only one that is not English. Otherwise it is "".
func DefaultLanguage(languages []string) string {
	if len(languages) == 1 || (len(languages) == 2 && languages[1] == English) {
		return languages[0]
	}
	return ""
}

// Language returns the index of a --lang flag or, with none, of the DefaultLanguage.
func (b *Benchmark) Language(code string) (int, error) {
	i := slices.Index(b.Languages, cmp.Or(strings.ToLower(code), DefaultLanguage(b.Languages)))
	if i < 0 {
		return 0, fmt.Errorf("--lang takes %s, not %q", strings.Join(b.Languages, " or "), code)
	}
	return i, nil
}

// ArticleColumns names the column of each language's articles.
func ArticleColumns(languages []string) (columns []string) {
	for _, lang := range languages {
		columns = append(columns, "article_"+lang)
	}
	return columns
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
func Languages(codes []string) (languages []string, err error) {
	for _, code := range codes {
		code = strings.ToLower(strings.TrimSpace(code))
		if languageCode.MatchString(code) && !slices.Contains(languages, code) {
			languages = append(languages, code)
		}
	}
	if len(codes) == 0 || len(languages) < len(codes) {
		return nil, fmt.Errorf("--languages takes different language codes, such as ar,en, not %q", strings.Join(codes, ","))
	}
	return languages, nil
}

// LanguagePair is Languages for collecting, which pairs the names in one language with those in another.
func LanguagePair(codes []string) ([2]string, error) {
	languages, err := Languages(codes)
	if err != nil || len(languages) != 2 {
		return [2]string{}, fmt.Errorf("--languages takes two language codes, such as ar,en, not %q", strings.Join(codes, ","))
	}
	return [2]string(languages), nil
}

// LanguageDoubts has a warning for each language that has no spaces and no file.
func (b *Benchmark) LanguageDoubts() (doubts []string) {
	for i, lang := range b.Languages {
		var spellings []string
		for _, e := range b.Entities {
			spellings = append(spellings, e.Text[i])
		}
		if doubt := b.Rules.Doubt(lang, spellings); doubt != "" {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}
