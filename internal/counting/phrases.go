package counting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/benchmark/table"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
	"caravan/internal/loading"
	"caravan/internal/services"
)

// The limits of a search.
const (
	maxPhrases  = 200_000
	maxWith     = 100
	maxPassages = 2_000_000 // Of all its phrases together.
	maxEach     = 100_000   // Passages or domains of one.
)

func checkFind(spec config.FindSpec) error {
	switch {
	case spec.Rule != "" && spec.Rule != config.Rules[0] && !slices.Contains(language.CountingRules, spec.Rule):
		return fmt.Errorf("--rule takes one of %s, not %q", strings.Join(language.CountingRules, ", "), spec.Rule)
	case spec.Passages < 0 || spec.Passages > maxEach || spec.Domains < 0 || spec.Domains > maxEach || spec.Top < 0:
		return fmt.Errorf("--passages and --domains take 0 to %s, and --top no less than 0", phrase.Comma(maxEach))
	case len(spec.With) > maxWith:
		return fmt.Errorf("--with takes up to %d phrases, not %d", maxWith, len(spec.With))
	case len(spec.With) > 0 && spec.Pairs != "":
		return errors.New("give either --with or --pairs")
	case spec.All && spec.Top > 0:
		return errors.New("give either --all or --top")
	case len(spec.Phrases) == 0 && spec.Terms == "" && spec.Pairs == "" && !fromBenchmark(spec):
		return errors.New("give the phrases to find, or --terms FILE, or choose among the benchmark's with --type, --top or --all")
	case len(spec.Sources) > 0 && spec.Lang == "":
		return errors.New("--source needs --lang, which says where words end")
	}
	for _, text := range spec.Phrases {
		if info, err := os.Stat(text); err == nil && !info.IsDir() && len(spec.Sources) > 0 && strings.Contains(text, ".") {
			return fmt.Errorf("%s is a file, and would be taken for a phrase; quote a pattern after --source, or give --source for each file", text)
		}
	}
	return config.CheckName("a corpus (--corpus)", spec.Name)
}

func fromBenchmark(spec config.FindSpec) bool { return spec.All || spec.Top > 0 || len(spec.Types) > 0 }

// trimmed returns typed phrases without the blanks and direction marks that come with copying them.
func trimmed(given []string) (phrases []string) {
	for _, text := range given {
		if utf8.ValidString(text) {
			text = spelling.Trim(text)
		}
		phrases = append(phrases, text)
	}
	return phrases
}

// distinct checks phrases, and returns each once.
func distinct(given []string) (phrases []string, err error) {
	seen := map[string]bool{}
	for _, text := range given {
		switch {
		case !utf8.ValidString(text) || strings.ContainsAny(text, "\r\n\x00"):
			return nil, fmt.Errorf("the phrase %.40q is not one line of UTF-8 text", text)
		case text == "":
			return nil, errors.New("one of the phrases is empty")
		case utf8.RuneCountInString(text) > spelling.MaxLength:
			return nil, fmt.Errorf("the phrase %.40q… is longer than the limit of %d characters", text, spelling.MaxLength)
		case !seen[text]:
			seen[text], phrases = true, append(phrases, text)
		}
	}
	return phrases, nil
}

// phrasesOf returns all that a search counts, in the order that they are shown.
func phrasesOf(ctx context.Context, s *services.Services, spec config.FindSpec) (phrases []string, err error) {
	var terms, chosen []string
	if spec.Terms != "" {
		if terms, err = table.ReadLines(spec.Terms); err != nil {
			return nil, err
		}
	}
	if fromBenchmark(spec) {
		if chosen, err = chooseSpellings(ctx, s, spec); err != nil {
			return nil, err
		}
	}
	if phrases, err = distinct(slices.Concat(trimmed(spec.Phrases), terms, chosen, trimmed(spec.With))); err != nil {
		return nil, err
	}
	if len(phrases) > maxPhrases || len(phrases)*spec.Passages > maxPassages {
		return nil, fmt.Errorf("%s with %s each are more than the limit of %s phrases, or of %s passages in all",
			phrase.Plural(len(phrases), "phrase"), phrase.Plural(spec.Passages, "passage"), phrase.Comma(maxPhrases), phrase.Comma(maxPassages))
	}
	return phrases, nil
}

// chooseSpellings returns those of the benchmark that a count of this text would look for. With --top, the most frequent are first.
func chooseSpellings(ctx context.Context, s *services.Services, spec config.FindSpec) (spellings []string, err error) {
	_, b, err := loading.Whole(ctx, s)
	if err != nil {
		return nil, err
	}
	lang, err := spellingLanguage(b.Rules, b.Languages, spec.CorpusSpec)
	if err != nil {
		return nil, err
	}
	entities := slices.Clone(b.Entities)
	if len(spec.Types) > 0 {
		for _, name := range spec.Types {
			if !slices.ContainsFunc(entities, func(e benchmark.Entity) bool { return benchmark.IsOfType(e.Type, name) }) {
				return nil, fmt.Errorf("%s has no entity of the type %q; the composition view lists its types", b.Name, name)
			}
		}
		entities = slices.DeleteFunc(entities, func(e benchmark.Entity) bool {
			return !slices.ContainsFunc(spec.Types, func(name string) bool { return benchmark.IsOfType(e.Type, name) })
		})
	}
	if spec.Top > 0 {
		_, frequency, err := Frequencies(ctx, s, b, spec.Name, lang, spec.Rule)
		if err != nil {
			return nil, fmt.Errorf("--top ranks by earlier counts: %w", err)
		}
		entities = slices.DeleteFunc(entities, func(e benchmark.Entity) bool { return frequency[e.ID] == 0 })
		slices.SortStableFunc(entities, func(x, y benchmark.Entity) int { return cmp.Compare(frequency[y.ID], frequency[x.ID]) })
	}
	seen, place := map[string]bool{"": true}, slices.Index(b.Languages, lang)
	for _, e := range entities {
		if text := e.Text[place]; !seen[text] && (spec.Top == 0 || len(spellings) < spec.Top) {
			seen[text], spellings = true, append(spellings, text)
		}
	}
	if len(spellings) == 0 {
		return nil, fmt.Errorf("no %s spelling of %s is among those chosen; --top takes only those that occur", lang, b.Name)
	}
	return spellings, nil
}
