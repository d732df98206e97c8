// Package counting counts corpora, draws sentences from them and drops them.
package counting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	tags "golang.org/x/text/language"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/producers"
)

// Coverage is how much of a corpus has been counted.
type Coverage struct {
	Scope clickhouse.Scope
	clickhouse.Coverage
}

// Counted is what one run of Count did.
type Counted struct {
	producers.Outcome
	Sources int
	Took    time.Duration
	Now     Coverage
}

// Count counts the sources that are new or changed. One that fails does not hold up the others: see Counted.Err.
func Count(ctx context.Context, s *services.Services, spec config.CorpusSpec) (c Counted, err error) {
	plan, err := Plan(ctx, s, spec)
	if err != nil {
		return c, err
	}
	if err := s.OpenAll(ctx); err != nil {
		return c, err
	}
	started := time.Now()
	err = services.WithWorker(ctx, localWorker(s, consumers.Count), func(ctx context.Context) (err error) {
		c.Outcome, err = producers.Count(ctx, s.Store, s.Cluster, plan)
		return err
	})
	if err != nil {
		return c, err
	}
	c.Sources, c.Took = len(plan.Sources), time.Since(started)
	if c.Now, err = coverageOf(ctx, s, plan.Scope); err != nil {
		return c, err
	}
	languages, err := s.Store.Languages(ctx)
	if c.Now.Words > 0 && c.Now.Bytes/c.Now.Words >= longestWords && languages.For(plan.Scope.CorpusLang) == language.Plain() {
		slog.Warn(language.NoSpaces(plan.Scope.CorpusLang))
	}
	return c, err
}

// longestWords is more bytes than the words of a language with spaces have on average.
const longestWords = 36

// Err says why the counts fall short, if they do.
func (c Counted) Err() error {
	if n := len(c.Failures); n > 0 {
		const shown = 10
		return fmt.Errorf("%s failed and added nothing (the manifest view has every cause; if that is a malformed line, --skip-bad-lines steps over it):\n%w",
			phrase.Plural(n, "shard"), errors.Join(c.Failures[:min(n, shown)]...))
	}
	if c.Now.Documents == 0 && c.Sources > 0 {
		return fmt.Errorf("the corpus %q holds no document, so it has no counts", c.Now.Scope.Corpus)
	}
	return nil
}

func flow(s *services.Services) producers.Flow {
	return producers.Flow{Readers: s.Count.Readers, WindowBytes: int64(s.Count.WindowMB) << 20, ResendAfter: s.Count.ResendAfter, Patience: s.Patience}
}

// ListSources checks a corpus and finds its sources, without the store.
func ListSources(ctx context.Context, s *services.Services, spec config.CorpusSpec) (plan producers.Corpus, err error) {
	if err := config.CheckName("a corpus (--corpus)", spec.Name); err != nil {
		return plan, err
	}
	if formats := []string{corpus.JSONLines, corpus.Text, corpus.Parquet}; spec.Format != "" && !slices.Contains(formats, spec.Format) {
		return plan, fmt.Errorf("--format takes one of %s, not %q", strings.Join(formats, ", "), spec.Format)
	}
	if len(spec.Sources) == 0 {
		return plan, fmt.Errorf("the corpus %q has no sources", spec.Name)
	}
	plan = producers.Corpus{
		Options: corpus.Options{Format: spec.Format, TextField: cmp.Or(spec.TextField, "text"), SkipBadLines: spec.SkipBadLines},
		Flow:    flow(s),
	}
	if plan.Listed, err = corpus.Expand(ctx, spec.Sources, strings.ToLower(spec.Lang), corpus.HubFromEnvironment(s.Patience)); err != nil {
		return plan, err
	}
	plan.Sources, err = corpus.Select(plan.Listed, spec.Shards, spec.Part)
	return plan, err
}

// Plan is ListSources, with what the sources are to be matched against.
func Plan(ctx context.Context, s *services.Services, spec config.CorpusSpec) (plan producers.Corpus, err error) {
	if plan, err = ListSources(ctx, s, spec); err != nil {
		return plan, err
	}
	spec.Lang = strings.ToLower(spec.Lang)
	b, err := loading.Chosen(ctx, s)
	if err != nil {
		return plan, err
	}
	plan.Scope = clickhouse.Scope{Corpus: spec.Name, Benchmark: b.Name, CorpusLang: spec.Lang, Normalization: clickhouse.Unfolded}
	if spec.Fold {
		plan.Scope.Normalization = clickhouse.Folded
	}
	languages, err := s.Store.Languages(ctx)
	if err != nil {
		return plan, err
	}
	if plan.Scope.Lang, err = spellingLanguage(languages, b.Languages, spec); err != nil {
		return plan, err
	}
	if language.Base(spec.Lang) == language.Base(plan.Scope.Lang) {
		plan.Scope.CorpusLang = plan.Scope.Lang // The views take any other for another language.
	}
	if err := s.Store.CheckLanguage(ctx, plan.Scope); err != nil {
		return plan, err
	}
	spellings, err := s.Store.Spellings(ctx, b, plan.Scope.Lang)
	if err != nil {
		return plan, err
	}
	rules := languages.ForCorpus(plan.Scope.CorpusLang, plan.Scope.Lang)
	if doubt := languages.Doubt(plan.Scope.Lang, spellings); doubt != "" && rules == language.Plain() {
		slog.Warn(doubt)
	}
	plan.Version, plan.Job = b.Version, clickhouse.NewJobIn(rules, spellings, plan.Scope.Normalization, plan.Options.String())
	return plan, addLost(ctx, s, &plan)
}

// addLost adds the sources of earlier commands whose shards are gone from the store, if this one would read them the same way.
func addLost(ctx context.Context, s *services.Services, plan *producers.Corpus) error {
	lost, err := s.Store.LostSources(ctx, plan.Scope)
	if len(lost) == 0 {
		return err
	}
	slog.Warn("the store has lost the counts of some shards, so they are to be read again", "shards", len(lost))
	listed := map[string]bool{}
	for _, source := range plan.Listed {
		listed[source.Name] = true
	}
	for _, source := range lost {
		if listed[source.Name] || source.Job != plan.Job.ID || (source.BadLines > 0 && !plan.Options.SkipBadLines) {
			continue
		}
		// A stream, or a file that has been moved, stays pending.
		if found, err := corpus.Expand(ctx, []string{source.Name}, plan.Scope.CorpusLang, corpus.HubFromEnvironment(s.Patience)); err == nil {
			plan.Sources = append(plan.Sources, found...)
		}
	}
	return nil
}

// spellingLanguage returns which of a benchmark's languages has the spellings that a corpus is matched against.
func spellingLanguage(catalog language.Catalog, languages []string, spec config.CorpusSpec) (string, error) {
	lang := strings.ToLower(cmp.Or(spec.Spelling, spec.Lang))
	_, err := tags.Parse(spec.Lang)
	switch {
	case spec.Lang == "" || (err != nil && !slices.Contains(languages, spec.Lang)):
		return "", fmt.Errorf("--lang takes a language code such as %s, not %q", strings.Join(languages, " or "), spec.Lang)
	case slices.Contains(languages, lang):
		return lang, nil
	case spec.Spelling != "":
		return "", fmt.Errorf("--spelling takes %s, not %q", strings.Join(languages, " or "), spec.Spelling)
	case slices.Contains(languages, language.Base(spec.Lang)):
		return language.Base(spec.Lang), nil
	}
	alike := slices.DeleteFunc(slices.Clone(languages), func(other string) bool { return !catalog.ShareScript(lang, other) })
	if lang = benchmark.DefaultLanguage(languages); lang == "" && len(alike) == 1 {
		lang = alike[0]
	}
	if lang == "" {
		return "", fmt.Errorf("the benchmark has no %s spellings; choose %s with --spelling", spec.Lang, strings.Join(languages, " or "))
	}
	slog.Info("the benchmark has no spellings in this language, so those of another are counted", "lang", spec.Lang, "spellings", lang)
	return lang, nil
}

func coverageOf(ctx context.Context, s *services.Services, scope clickhouse.Scope) (Coverage, error) {
	c, err := s.Store.Coverage(ctx, scope)
	return Coverage{scope, c}, err
}
