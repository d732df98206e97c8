package clickhouse

import "context"

// Aliased is a spelling that has other names.
type Aliased struct {
	Text     string   `ch:"text"`
	Aliases  []string `ch:"aliases"`
	Checksum uint64   `ch:"checksum"` // The same for all of a language's.
}

// Aliases returns a benchmark's spellings in one language that have any.
func (r Benchmarks) Aliases(ctx context.Context, benchmark, lang string) ([]Aliased, error) {
	return selectAll[Aliased](ctx, r.store,
		"SELECT text, aliases, checksum FROM "+sharedQuery("spelling_aliases")+" WHERE benchmark = ? AND lang = ? ORDER BY text", benchmark, lang)
}

// AliasTerm is one addend of the count of a spelling with its aliases: the count of Term, times Weight.
type AliasTerm struct {
	Checksum   uint64
	Text, Term string
	Weight     int32
	IsName     bool // Term is also a spelling of the benchmark.
}

// SaveAliasTerms stores those of a job that counts for a benchmark, unless they are stored.
func (r Jobs) SaveAliasTerms(ctx context.Context, benchmark string, job Job) error {
	dictionary, terms := job.Dictionary, job.AliasTerms
	if len(terms) == 0 {
		return nil
	}
	stored, err := selectValue[uint64](ctx, r.store,
		"SELECT count() FROM alias_terms FINAL WHERE benchmark = ? AND dictionary = ? AND checksum = ?", benchmark, dictionary, terms[0].Checksum)
	if err != nil || stored == uint64(len(terms)) {
		return err
	}
	return insert(ctx, r.store, "alias_terms (benchmark, dictionary, checksum, text, term, weight, is_name)", terms,
		func(t AliasTerm) []any {
			return []any{benchmark, dictionary, t.Checksum, t.Text, t.Term, t.Weight, t.IsName}
		})
}
