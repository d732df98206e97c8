package counting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	tags "golang.org/x/text/language"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/producers"
)

func flow(s *services.Services) producers.Flow {
	return producers.Flow{Readers: s.Count.Readers, WindowBytes: int64(s.Count.WindowMB) << 20, ResendAfter: s.Count.ResendAfter, Patience: s.Patience}
}

func hub(s *services.Services) corpus.Hub {
	h := corpus.HubFromEnvironment(s.Patience)
	h.RequesterPays, h.SchemaRegistry = s.Count.RequesterPays, s.Kafka.SchemaRegistry
	return h
}

// ListSources checks a corpus and finds its sources, without the store.
func ListSources(ctx context.Context, s *services.Services, spec config.CorpusSpec) (plan producers.Corpus, err error) {
	if err := config.CheckName("a corpus (--corpus)", spec.Name); err != nil {
		return plan, err
	}
	if spec.Format != "" && !slices.Contains(corpus.Formats, spec.Format) {
		return plan, fmt.Errorf("--format takes one of %s, not %q", strings.Join(corpus.Formats, ", "), spec.Format)
	}
	if len(spec.Sources) == 0 {
		return plan, fmt.Errorf("the corpus %q has no sources", spec.Name)
	}
	plan = producers.Corpus{
		Options: corpus.Options{Format: spec.Format, TextField: cmp.Or(spec.TextField, "text"), SkipBadLines: spec.SkipBadLines},
		Flow:    flow(s), Direct: spec.Direct, Follow: spec.Follow,
	}
	if _, err := spec.Normalizations(); err != nil {
		return plan, err
	}
	if plan.Listed, err = corpus.Expand(ctx, spec.Sources, strings.ToLower(spec.Lang), hub(s)); err != nil {
		return plan, err
	}
	for _, source := range plan.Listed {
		if err := source.Referable(); err != nil && spec.Direct {
			return plan, fmt.Errorf("%s must be counted without --direct: %w", source.Name, err)
		}
	}
	if spec.Follow && !slices.ContainsFunc(plan.Listed, func(source corpus.Source) bool { return source.Topic != "" }) {
		return plan, errors.New("--follow goes with a source such as kafka:TOPIC")
	}
	plan.Sources, err = corpus.Select(plan.Listed, spec.Shards, spec.Part)
	return plan, err
}

// Plan is ListSources, with what the sources are to be matched against.
func Plan(ctx context.Context, s *services.Services, spec config.CorpusSpec) (plan producers.Corpus, err error) {
	if plan, err = ListSources(ctx, s, spec); err != nil {
		return plan, err
	}
	return withJobs(ctx, s, spec, plan)
}

// withJobs adds to a list of sources what they are to be matched against.
func withJobs(ctx context.Context, s *services.Services, spec config.CorpusSpec, plan producers.Corpus) (producers.Corpus, error) {
	b, scope, languages, err := scopeOf(ctx, s, spec)
	if plan.Scope = scope; err != nil {
		return plan, err
	}
	if err := s.Store.Corpora.RefuseImported(ctx, spec.Name); err != nil {
		return plan, err
	}
	normalizations, _ := spec.Normalizations() // ListSources has checked them.
	scopes := make([]clickhouse.Scope, len(normalizations))
	for i, normalization := range normalizations {
		scopes[i] = plan.Scope
		scopes[i].Normalization = normalization
		// Otherwise one shard without them would take them from the totals.
		had, err := s.Store.Corpora.HasDocuments(ctx, scopes[i])
		if spec.Documents = spec.Documents || had; err != nil {
			return plan, err
		}
	}
	rules, rule := languages.ForCorpus(scope.CorpusLang, scope.Lang), languages.For(scope.Lang).Rule
	var pairing *clickhouse.Pairing
	var listingPairs errgroup.Group // There may be millions.
	listingPairs.Go(func() (err error) {
		pairing, err = planPairs(ctx, s, scopes, spec.Pairs, rules, rule)
		return err
	})
	spellings, aliased, err := namesToCount(ctx, s, b, scope, languages)
	if err := cmp.Or(err, listingPairs.Wait()); err != nil {
		return plan, err
	}
	if pairing != nil {
		pairing.AddAliases(aliased)
		pairing.Identify()
	}
	targets := make([]producers.Target, len(scopes))
	for i, scope := range scopes {
		sought, terms := withAliases(spellings, aliased, rules.Form(scope.Normalization == clickhouse.Folded), rule)
		job := clickhouse.NewJob(rules, sought, scope.Normalization, plan.Options.String())
		if job.AliasTerms = terms; pairing != nil {
			job = job.WithPairs(pairing)
		} else if spec.Documents {
			job = job.WithDocuments()
		}
		targets[i] = producers.Target{Scope: scope, Job: job}
		if err := addLost(ctx, s, &plan, targets[i]); err != nil {
			return plan, err
		}
	}
	plan.Version, plan.Scope, plan.Job, plan.Also = b.Version, targets[0].Scope, targets[0].Job, targets[1:]
	return plan, nil
}

// namesToCount returns a benchmark's spellings in a scope's language, and their aliases.
func namesToCount(ctx context.Context, s *services.Services, b clickhouse.BenchmarkInfo, scope clickhouse.Scope, languages language.Catalog) ([]string, []clickhouse.Aliased, error) {
	spellings, err := s.Store.Benchmarks.Spellings(ctx, b, scope.Lang)
	if err != nil {
		return nil, nil, err
	}
	if err := languages.CheckCorpus(scope.CorpusLang, scope.Lang, spellings); err != nil {
		return nil, nil, err
	}
	aliased, err := s.Store.Benchmarks.Aliases(ctx, b.Name, scope.Lang)
	return spellings, aliased, err
}

// scopeOf returns the benchmark that a corpus is counted for, and the scope less its normalization.
func scopeOf(ctx context.Context, s *services.Services, spec config.CorpusSpec) (b clickhouse.BenchmarkInfo, scope clickhouse.Scope, languages language.Catalog, err error) {
	spec.Lang = strings.ToLower(spec.Lang)
	if b, err = loading.Chosen(ctx, s); err != nil {
		return b, scope, nil, err
	}
	if languages, err = s.Store.Languages.Catalog(ctx); err != nil {
		return b, scope, nil, err
	}
	scope = clickhouse.Scope{Corpus: spec.Name, Benchmark: b.Name, CorpusLang: spec.Lang}
	if scope.Lang, err = spellingLanguage(languages, b.Languages, spec); err != nil {
		return b, scope, nil, err
	}
	if language.Base(spec.Lang) == language.Base(scope.Lang) {
		scope.CorpusLang = scope.Lang // The views take any other for another language.
	}
	return b, scope, languages, s.Store.Corpora.CheckLanguage(ctx, scope)
}

// addLost adds the sources of earlier commands whose shards are gone from the store, if this one would read them the same way.
func addLost(ctx context.Context, s *services.Services, plan *producers.Corpus, target producers.Target) error {
	lost, err := s.Store.Corpora.LostSources(ctx, target.Scope)
	if len(lost) == 0 {
		return err
	}
	slog.Warn("the store has lost the counts of some shards, so they are to be read again", "shards", len(lost))
	listed := map[string]bool{}
	for _, source := range slices.Concat(plan.Listed, plan.Sources) {
		listed[source.Name] = true
	}
	for _, source := range lost {
		if listed[source.Name] || source.Job != target.Job.ID || (source.BadLines > 0 && !plan.Options.SkipBadLines) {
			continue
		}
		// A stream, a topic, or a file that has been moved, stays pending.
		if found, err := corpus.Expand(ctx, []string{source.Name}, plan.Scope.CorpusLang, hub(s)); err == nil && found[0].Topic == "" {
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
