package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/language"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/benchmark"
	"caravan/internal/corpus"
	"caravan/producers"
)

// CountCorpus counts the sources that are new or changed. It is an error if any failed, though the others count.
func (s *Study) CountCorpus(ctx context.Context, spec CorpusSpec) error {
	plan, err := s.planCount(ctx, spec)
	if err != nil {
		return err
	}
	if err := s.openAll(ctx); err != nil {
		return err
	}
	var outcome producers.Outcome
	started := time.Now()
	err = withWorker(ctx, s.localWorker(consumers.Count), func(ctx context.Context) (err error) {
		outcome, err = producers.Count(ctx, s.store, s.cluster, plan)
		return err
	})
	if err != nil {
		return err
	}
	s.printf("%s: %s counted, %d unchanged, %d failed, in %s\n", spec.Name,
		plural(outcome.Counted, "shard"), outcome.Unchanged, len(outcome.Failures), time.Since(started).Round(100*time.Millisecond))
	coverage, err := s.describeCorpus(ctx, plan.Scope)
	if n := len(outcome.Failures); n > 0 {
		const shown = 10
		return fmt.Errorf("%s failed and added nothing (the manifest view has every cause; if that is a malformed line, --skip-bad-lines steps over it):\n%w",
			plural(n, "shard"), errors.Join(outcome.Failures[:min(n, shown)]...))
	}
	if err == nil && coverage.Documents == 0 && len(plan.Sources) > 0 {
		return fmt.Errorf("the corpus %q holds no document, so it has no counts", spec.Name)
	}
	return err
}

func (s *Study) flow() producers.Flow {
	return producers.Flow{Readers: s.Count.Readers, WindowBytes: int64(s.Count.WindowMB) << 20, ResendAfter: s.Count.ResendAfter, Patience: s.Patience}
}

// listSources checks a corpus and finds its sources, without the store.
func (s *Study) listSources(ctx context.Context, spec CorpusSpec) (plan producers.Corpus, err error) {
	if err := checkName("a corpus (--corpus)", spec.Name); err != nil {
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
		Flow:    s.flow(),
	}
	if plan.Listed, err = corpus.Expand(ctx, spec.Sources, strings.ToLower(spec.Lang), corpus.HubFromEnvironment(s.Patience)); err != nil {
		return plan, err
	}
	plan.Sources, err = corpus.Select(plan.Listed, spec.Shards, spec.Part)
	return plan, err
}

func (s *Study) planCount(ctx context.Context, spec CorpusSpec) (plan producers.Corpus, err error) {
	if plan, err = s.listSources(ctx, spec); err != nil {
		return plan, err
	}
	spec.Lang = strings.ToLower(spec.Lang)
	b, err := s.benchmark(ctx)
	if err != nil {
		return plan, err
	}
	plan.Scope = clickhouse.Scope{Corpus: spec.Name, Benchmark: b.Name, CorpusLang: spec.Lang, Normalization: clickhouse.Unfolded}
	if spec.Fold {
		plan.Scope.Normalization = clickhouse.Folded
	}
	if plan.Scope.Lang, err = spellingLanguage(b, spec); err != nil {
		return plan, err
	}
	if baseLanguage(spec.Lang) == baseLanguage(plan.Scope.Lang) {
		spec.Lang, plan.Scope.CorpusLang = plan.Scope.Lang, plan.Scope.Lang // The views take any other for another language.
	}
	scopes, err := s.store.Scopes(ctx, spec.Name)
	if err != nil {
		return plan, err
	}
	for _, other := range scopes {
		// entity_counts could not tell the two apart.
		if other.Benchmark == b.Name && other.Lang == plan.Scope.Lang && other.CorpusLang != spec.Lang {
			return plan, fmt.Errorf("the corpus %q already holds %s text counted for the %s spellings; give the %s text a name of its own, such as %s-%[4]s",
				spec.Name, other.CorpusLang, other.Lang, spec.Lang, spec.Name)
		}
	}
	spellings, err := s.store.Spellings(ctx, b, plan.Scope.Lang)
	plan.Job = clickhouse.NewJob(spellings, plan.Scope.Normalization, plan.Options.String())
	return plan, err
}

// spellingLanguage returns the language whose spellings a corpus is matched against.
func spellingLanguage(b clickhouse.BenchmarkInfo, spec CorpusSpec) (string, error) {
	lang := strings.ToLower(cmp.Or(spec.Spelling, spec.Lang))
	_, err := language.Parse(spec.Lang)
	switch {
	case spec.Lang == "" || (err != nil && !slices.Contains(b.Languages, spec.Lang)):
		return "", fmt.Errorf("--lang takes a language code such as %s, not %q", strings.Join(b.Languages, " or "), spec.Lang)
	case slices.Contains(b.Languages, lang):
		return lang, nil
	case spec.Spelling != "":
		return "", fmt.Errorf("--spelling takes %s, not %q", strings.Join(b.Languages, " or "), spec.Spelling)
	case slices.Contains(b.Languages, baseLanguage(spec.Lang)):
		return baseLanguage(spec.Lang), nil
	case b.Languages[1] == benchmark.English:
		slog.Info("the benchmark has no spellings in this language, so its non-English ones are counted", "lang", spec.Lang, "spellings", b.Languages[0])
		return b.Languages[0], nil
	}
	return "", fmt.Errorf("the benchmark has no %s spellings; choose %s with --spelling", spec.Lang, strings.Join(b.Languages, " or "))
}

// baseLanguage gives en for en-US and eng, and ar for arb.
func baseLanguage(code string) string {
	tag, err := (language.Default | language.Macro).Parse(code)
	if err != nil {
		return code
	}
	base, _ := tag.Base()
	return base.String()
}

func (s *Study) describeCorpus(ctx context.Context, scope clickhouse.Scope) (clickhouse.Coverage, error) {
	c, err := s.store.Coverage(ctx, scope)
	if err != nil {
		return c, err
	}
	s.printf("%s (%s spellings, normalization %s) covers %s of %s: %s, %s, %s\n", scope.Corpus, scope.Lang, scope.Normalization,
		comma(c.Done), plural(c.Expected, "shard"), plural(c.Documents, "document"), plural(c.Words, "word"), humanize.Bytes(c.Bytes))
	if c.BadLines > 0 {
		s.printf("- %s skipped\n", plural(c.BadLines, "bad line"))
	}
	if c.InvalidBytes > 0 {
		s.printf("- %s not UTF-8, taken as breaks between words\n", plural(c.InvalidBytes, "byte"))
	}
	return c, nil
}

func plural[N int | uint64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return comma(n) + " " + noun + "s"
}

// DropCorpus removes a corpus, or only some of its sources.
func (s *Study) DropCorpus(ctx context.Context, name string, sources []string) error {
	if err := s.openStore(ctx); err != nil {
		return err
	}
	scopes, err := s.store.Scopes(ctx, name)
	switch {
	case err != nil:
		return err
	case len(scopes) == 0:
		return fmt.Errorf("no corpus is named %q; the corpora view lists them", name)
	case len(sources) > 0:
		return s.dropSources(ctx, scopes, sources)
	}
	if err := s.store.DropCorpus(ctx, name); err != nil {
		return err
	}
	s.printf("%s: dropped\n", name)
	return nil
}

func (s *Study) dropSources(ctx context.Context, scopes []clickhouse.Scope, names []string) error {
	removed := make([][]clickhouse.Source, len(scopes))
	found := map[string]bool{}
	for i, scope := range scopes {
		manifest, err := s.store.Manifest(ctx, scope)
		if err != nil {
			return err
		}
		for _, name := range names {
			absolute, _ := filepath.Abs(name)
			if at := slices.IndexFunc(manifest, func(m clickhouse.Source) bool { return m.Name == name || m.Name == absolute }); at >= 0 {
				removed[i], found[name] = append(removed[i], manifest[at]), true
			}
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !found[name] }); i >= 0 {
		return fmt.Errorf("the corpus has no source %s; the manifest view lists them", names[i])
	}
	for i, scope := range scopes {
		if err := s.store.Record(ctx, scope, clickhouse.Removed, removed[i]); err != nil {
			return err
		}
		if err := s.store.Publish(ctx, scope, ""); err != nil {
			return err
		}
		if _, err := s.describeCorpus(ctx, scope); err != nil {
			return err
		}
	}
	return nil
}
