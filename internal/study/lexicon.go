package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"caravan/internal/benchmark/lexicon"
	"caravan/internal/language/spelling"
)

// LoadLexicon makes a word list its language's, in place of any other.
func (s *Study) LoadLexicon(ctx context.Context, spec LexiconSpec) error {
	entries, version, err := lexicon.Read(spec.Path)
	if err != nil {
		return err
	}
	_, b, err := s.loadedBenchmark(ctx)
	if err != nil {
		return err
	}
	i, err := b.Language(spec.Lang)
	if err != nil {
		return err
	}
	lang := b.Languages[i]
	// A list in the wrong language would quietly make nothing polysemous.
	script, known, proper := b.Script(i), spelling.Scripts{}, 0
	if !slices.ContainsFunc(entries, func(e lexicon.Entry) bool { return known.In(e.Word)[script] }) {
		return fmt.Errorf("no word of %s is in the %s script, as the %s spellings are; give its language with --lang", spec.Path, script, lang)
	}
	for _, e := range entries {
		if e.POS == "PROPN" {
			proper++
		}
	}
	changed, err := s.store.SaveLexicon(ctx, lang, version, filepath.Base(spec.Path), entries)
	if err == nil {
		s.printf("%s lexicon: %s entries, %s of them proper nouns (version %s; %s)\n", lang, comma(len(entries)), comma(proper), version,
			map[bool]string{true: "loaded", false: "already loaded, nothing changed"}[changed])
	}
	return err
}
