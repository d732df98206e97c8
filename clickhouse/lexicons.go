package clickhouse

import (
	"context"

	"caravan/internal/benchmark/lexicon"
)

// Lexicons holds each language's word list.
type Lexicons struct{ store *Store }

// Save makes the entries a language's word list. It reports whether it had another, or none.
func (r Lexicons) Save(ctx context.Context, lang, version, source string, entries []lexicon.Entry) (changed bool, err error) {
	if current, err := selectValue[string](ctx, r.store, "SELECT any(version) FROM lexicons WHERE lang = ?", lang); err != nil || current == version {
		return false, err
	}
	err = insert(ctx, r.store, "lexicon_rows (lang, version, word, pos, sense)", entries,
		func(e lexicon.Entry) []any { return []any{lang, version, e.Word, e.POS, e.Sense} })
	if err != nil {
		return false, err
	}
	return true, insertOne(ctx, r.store, "lexicon_loads (lang, version, source, entries)", lang, version, source, uint64(len(entries)))
}

// Versions returns the version of each language's word list.
func (r Lexicons) Versions(ctx context.Context) (map[string]string, error) {
	return selectValue[map[string]string](ctx, r.store, "SELECT CAST(groupArray((toString(lang), toString(version))), 'Map(String, String)') FROM lexicons")
}

// Words returns those of a version of a word list.
func (r Lexicons) Words(ctx context.Context, lang, version string) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT groupUniqArray(word) FROM lexicon_rows WHERE lang = ? AND version = ?", lang, version)
}
