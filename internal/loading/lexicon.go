package loading

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"caravan/internal/benchmark/lexicon"
	"caravan/internal/config"
	"caravan/internal/language/spelling"
	"caravan/internal/services"
)

// Lexicon is a word list that is now its language's.
type Lexicon struct {
	Lang, Version        string
	Entries, ProperNouns int
	Changed              bool
}

// LoadLexicon makes a word list its language's, in place of any other.
func LoadLexicon(ctx context.Context, s *services.Services, spec config.LexiconSpec) (Lexicon, error) {
	entries, version, err := lexicon.Read(spec.Path)
	if err != nil {
		return Lexicon{}, err
	}
	_, b, err := Whole(ctx, s)
	if err != nil {
		return Lexicon{}, err
	}
	i, err := b.Language(spec.Lang)
	if err != nil {
		return Lexicon{}, err
	}
	lang := b.Languages[i]
	// A list in the wrong language would quietly make nothing polysemous.
	script, known, proper := b.Script(i), spelling.Scripts{}, 0
	if !slices.ContainsFunc(entries, func(e lexicon.Entry) bool { return known.In(e.Word)[script] }) {
		return Lexicon{}, fmt.Errorf("no word of %s is in the %s script, as the %s spellings are; give its language with --lang", spec.Path, script, lang)
	}
	for _, e := range entries {
		if e.POS == "PROPN" {
			proper++
		}
	}
	changed, err := s.Store.Lexicons.Save(ctx, lang, version, filepath.Base(spec.Path), entries)
	return Lexicon{Lang: lang, Version: version, Entries: len(entries), ProperNouns: proper, Changed: changed}, err
}
