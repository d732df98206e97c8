package clickhouse

import (
	"context"
	"fmt"
	"slices"

	"caravan/internal/benchmark"
)

// Benchmarks holds every loaded version of each benchmark, with its entities and contexts.
type Benchmarks struct{ store *Store }

// BenchmarkInfo names the current version of a benchmark.
type BenchmarkInfo struct {
	Name      string   `ch:"benchmark"`
	Version   string   `ch:"version"`
	Languages []string `ch:"languages"`
	Groups    []string `ch:"groups"`
	Reference string   `ch:"reference_culture"`
	Factors   []string `ch:"factors"`
}

const benchmarkColumns = "benchmark, version, languages, groups, reference_culture, factors"

// List lists what is loaded, by name.
func (r Benchmarks) List(ctx context.Context) ([]BenchmarkInfo, error) {
	return selectAll[BenchmarkInfo](ctx, r.store, "SELECT "+benchmarkColumns+" FROM benchmarks ORDER BY benchmark")
}

// Save makes b the current version of its name.
func (r Benchmarks) Save(ctx context.Context, b *benchmark.Benchmark) error {
	if err := r.saveExtras(ctx, b); err != nil {
		return err
	}
	var entities, contexts, articles [][]any
	var scripts []string
	for i, lang := range b.Languages {
		scripts = append(scripts, b.Script(i))
		for _, e := range b.Entities {
			if e.Text[i] != "" {
				entities = append(entities, []any{b.Name, b.Version, e.ID, lang, e.Type, e.Culture, e.Country, e.Source, e.TypeWord[i], e.Text[i]})
			}
			if e.Article[i] != "" {
				articles = append(articles, []any{b.Name, b.Version, e.ID, lang, e.Article[i]})
			}
		}
		for _, c := range b.Contexts {
			contexts = append(contexts, []any{b.Name, b.Version, c.ID, lang, c.Task, c.Type, c.Culture, c.Text[i]})
		}
	}
	if err := insert(ctx, r.store, "entity_rows (benchmark, version, entity_id, lang, type, culture, country, source, type_word, text)", entities, asIs); err != nil {
		return err
	}
	if err := insert(ctx, r.store, "context_rows (benchmark, version, context_id, lang, task, type, culture, text)", contexts, asIs); err != nil {
		return err
	}
	if err := insert(ctx, r.store, "article_rows (benchmark, version, entity_id, lang, text)", articles, asIs); err != nil {
		return err
	}
	return insertOne(ctx, r.store, "benchmark_loads ("+benchmarkColumns+", culture, extras, scripts)",
		b.Name, b.Version, b.Languages, b.Groups, b.Reference, b.Factors, b.OnlyGroup(), b.Extras, scripts)
}

// Get reads back a version that was saved, with the extra columns that it was last saved with.
func (r Benchmarks) Get(ctx context.Context, name, version string) (*benchmark.Benchmark, error) {
	extras, err := r.LatestExtras(ctx, name, version)
	if err != nil {
		return nil, err
	}
	return r.GetWithExtras(ctx, name, version, extras)
}

// GetWithExtras is Get with the extra columns that have a given digest, or none for "".
func (r Benchmarks) GetWithExtras(ctx context.Context, name, version, extras string) (*benchmark.Benchmark, error) {
	const which = " WHERE benchmark = $1 AND version = $2"
	info, err := selectOne[BenchmarkInfo](ctx, r.store, "SELECT "+benchmarkColumns+" FROM benchmark_loads"+which, name, version)
	if err != nil {
		return nil, err
	}
	if info == nil {
		return nil, fmt.Errorf("version %s of the benchmark %q is not in the store", version, name)
	}
	extra, err := r.extras(ctx, name, version, extras)
	if err != nil {
		return nil, err
	}
	type row struct {
		ID       string `ch:"id"`
		Lang     string `ch:"lang"`
		Task     string `ch:"task"`
		Type     string `ch:"type"`
		Culture  string `ch:"culture"`
		Country  string `ch:"country"`
		Source   string `ch:"source"`
		Text     string `ch:"text"`
		TypeWord string `ch:"type_word"`
	}
	entities, err := selectAll[row](ctx, r.store,
		"SELECT entity_id AS id, lang, type, culture, country, source, text, type_word FROM entity_rows"+which+" ORDER BY id", name, version)
	if err != nil {
		return nil, err
	}
	contexts, err := selectAll[row](ctx, r.store,
		"SELECT context_id AS id, lang, task, type, culture, text FROM context_rows"+which+" ORDER BY id", name, version)
	if err != nil {
		return nil, err
	}
	b := &benchmark.Benchmark{Name: name, Version: version, Extras: extras, Languages: info.Languages, Groups: info.Groups, Reference: info.Reference, Factors: info.Factors}
	if b.Rules, err = r.store.Languages.Catalog(ctx); err != nil {
		return nil, err
	}
	// The rows of an id, one for each language that it has a text in, follow each other.
	blank := func() []string { return make([]string, len(b.Languages)) }
	for i, e := range entities {
		if i == 0 || e.ID != entities[i-1].ID {
			b.Entities = append(b.Entities, benchmark.Entity{
				ID: e.ID, Type: e.Type, Culture: e.Culture, Country: e.Country, Source: e.Source, Text: blank(), TypeWord: blank(), Extra: extra[e.ID],
			})
		}
		entity, lang := b.Entities[len(b.Entities)-1], slices.Index(b.Languages, e.Lang)
		entity.Text[lang], entity.TypeWord[lang] = e.Text, e.TypeWord
	}
	for i, c := range contexts {
		if i == 0 || c.ID != contexts[i-1].ID {
			b.Contexts = append(b.Contexts, benchmark.Context{ID: c.ID, Task: c.Task, Type: c.Type, Culture: c.Culture, Text: blank(), Extra: extra[c.ID]})
		}
		b.Contexts[len(b.Contexts)-1].Text[slices.Index(b.Languages, c.Lang)] = c.Text
	}
	return b, nil
}

// Spellings returns the distinct spellings of a benchmark in one language, sorted.
func (r Benchmarks) Spellings(ctx context.Context, b BenchmarkInfo, lang string) ([]string, error) {
	return selectValue[[]string](ctx, r.store,
		"SELECT arraySort(groupUniqArray(text)) FROM entity_rows WHERE benchmark = ? AND version = ? AND lang = ?", b.Name, b.Version, lang)
}

// Articles returns the text about each entity that has some in a language, by entity id.
func (r Benchmarks) Articles(ctx context.Context, b BenchmarkInfo, lang string) (map[string]string, error) {
	return selectValue[map[string]string](ctx, r.store,
		"SELECT CAST(groupArray((entity_id, text)), 'Map(String, String)') FROM article_rows WHERE benchmark = ? AND version = ? AND lang = ?", b.Name, b.Version, lang)
}

// Types returns the entity types of all loaded benchmarks.
func (r Benchmarks) Types(ctx context.Context) ([]string, error) {
	return selectValue[[]string](ctx, r.store, "SELECT arraySort(groupUniqArray(type)) FROM entities")
}
