package counting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/config"
	"caravan/internal/loading"
	"caravan/internal/services"
	"caravan/producers"
)

// Sampled is a stored sample.
type Sampled struct {
	clickhouse.Sample
	Sentences int
}

// Sample reads a counted corpus again, and draws sentences for its most frequent entities.
func Sample(ctx context.Context, s *services.Services, spec config.SampleSpec) (Sampled, error) {
	if spec.Top < 1 || spec.Top > 1000 || spec.Sentences < 1 || spec.Sentences > 100_000 || spec.Documents < 1 {
		return Sampled{}, errors.New("--top takes 1 to 1,000, --sentences 1 to 100,000, and --documents at least 1")
	}
	_, b, err := loading.Whole(ctx, s)
	if err != nil {
		return Sampled{}, err
	}
	scope, frequency, err := Frequencies(ctx, s, b, spec.Corpus, spec.Lang, spec.Rule)
	if err != nil {
		return Sampled{}, err
	}
	sample := clickhouse.Sample{Corpus: spec.Corpus, Benchmark: b.Name, Version: b.Version, Lang: scope.Lang, Size: uint32(spec.Sentences), Seed: spec.Seed}
	if chooseFrequent(&sample, b, frequency, spec); len(sample.EntityIDs) == 0 {
		return Sampled{}, fmt.Errorf("no entity of the types %s occurs in %s", strings.Join(spec.Types, ", "), spec.Corpus)
	}
	excerpts, err := excerpts(ctx, s, scope, spec.Documents)
	if err != nil {
		return Sampled{}, err
	}
	identity := append([]string{fmt.Sprint(spec.Corpus, b.Name, b.Version, scope.Lang, spec.Sentences, spec.Seed, clickhouse.RuleVersion)}, sample.EntityIDs...)
	for _, e := range excerpts {
		read := struct {
			format, field string
			skips         bool
		}{e.Options.Format, e.Options.TextField, e.Options.SkipBadLines}
		sample.Documents, identity = sample.Documents+e.Documents, append(identity, fmt.Sprint(e.ContentHash, e.Documents, read))
	}
	if rules := b.Rules.For(scope.Lang).Sentences(); rules != "" {
		identity = append(identity, rules)
	}
	sample.ID = digest.Short(identity...)

	if done, err := s.Store.Samples.Has(ctx, sample.ID); err != nil {
		return Sampled{}, err
	} else if !done {
		if err := s.OpenAll(ctx); err != nil {
			return Sampled{}, err
		}
		err := services.WithWorker(ctx, localWorker(s, consumers.Sample, nil), func(ctx context.Context) error {
			return producers.Sample(ctx, s.Store, s.Cluster, sample, excerpts, flow(s))
		})
		if err != nil {
			return Sampled{}, err
		}
	}
	if err := s.Store.Samples.Save(ctx, sample); err != nil {
		return Sampled{}, err
	}
	if err := s.Store.Searches.Drop(ctx, clickhouse.Search{Corpus: sample.Corpus, ID: sample.ID}.Scope(sample.Lang, clickhouse.Unfolded)); err != nil {
		return Sampled{}, err
	}
	sentences, err := s.Store.Samples.Sentences(ctx, []string{sample.ID}, 0)
	return Sampled{sample, len(sentences)}, err
}

// Frequencies returns a corpus's unfolded counts, by entity id, in lang or else the benchmark's first language that it has.
func Frequencies(ctx context.Context, s *services.Services, b *benchmark.Benchmark, name, lang, rule string) (clickhouse.Scope, map[string]uint64, error) {
	if rule = cmp.Or(rule, config.Rules[0]); !slices.Contains(config.Rules, rule) {
		return clickhouse.Scope{}, nil, fmt.Errorf("--rule takes one of %s, not %q", strings.Join(config.Rules, ", "), rule)
	}
	for _, candidate := range b.Languages {
		scope := clickhouse.Scope{Corpus: name, Benchmark: b.Name, Lang: candidate, Normalization: clickhouse.Unfolded}
		if lang != "" && lang != candidate {
			continue
		}
		frequency, err := s.Store.Corpora.Frequencies(ctx, scope, rule)
		if err != nil {
			return scope, nil, err
		}
		if len(frequency) == 0 {
			continue
		}
		coverage, err := s.Store.Corpora.Coverage(ctx, scope)
		if coverage.Done < coverage.Expected {
			slog.Warn("the frequencies are from part of the corpus", "shards", coverage.Done, "of", coverage.Expected)
		}
		return scope, frequency, err
	}
	how := map[string]string{config.ByDocuments: " and with --documents", config.ByAliases: " and for the benchmark's aliases"}[rule]
	if config.IsPaired(rule) {
		how = " and with --pairs"
	}
	return clickhouse.Scope{}, nil, fmt.Errorf("--corpus must name a corpus that has been counted without --fold%s, in the language wanted; %q is none", how, name)
}

// chooseFrequent takes each type's most frequent spellings, each under the first entity that has it.
func chooseFrequent(sample *clickhouse.Sample, b *benchmark.Benchmark, frequency map[string]uint64, spec config.SampleSpec) {
	lang := slices.Index(b.Languages[:], sample.Lang)
	ranked := slices.Clone(b.Entities)
	slices.SortStableFunc(ranked, func(x, y benchmark.Entity) int { return cmp.Compare(frequency[y.ID], frequency[x.ID]) })
	for _, entityType := range spec.Types {
		first := len(sample.Spellings)
		for _, e := range ranked {
			if len(sample.Spellings)-first < spec.Top && frequency[e.ID] > 0 && e.Culture != benchmark.Foreign &&
				benchmark.IsOfType(e.Type, entityType) &&
				!slices.Contains(sample.Spellings[first:], e.Text[lang]) && !slices.Contains(sample.EntityIDs, e.ID) {
				sample.EntityIDs, sample.Spellings = append(sample.EntityIDs, e.ID), append(sample.Spellings, e.Text[lang])
			}
		}
	}
}

// excerpts returns a corpus's first documents, with its shards in order of name.
func excerpts(ctx context.Context, s *services.Services, scope clickhouse.Scope, documents uint64) (excerpts []producers.Excerpt, err error) {
	manifest, err := producers.Manifest(ctx, s.Store, scope)
	if err != nil {
		return nil, err
	}
	counted, err := s.Store.Corpora.CountedSources(ctx, scope.Corpus)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{"": true}
	for _, source := range counted {
		if documents == 0 || taken[source.ContentHash] || manifest[source.Name].ContentHash == "" {
			continue
		}
		e, err := excerptOf(ctx, s, source)
		if err != nil {
			return nil, err
		}
		if e.Source.Topic != "" {
			return nil, fmt.Errorf("%s: a topic has no first documents to sample; `caravan find` draws passages from one", source.Name)
		}
		e.Documents, e.Whole = min(documents, source.Documents), documents >= source.Documents
		taken[source.ContentHash], documents, excerpts = true, documents-e.Documents, append(excerpts, e)
	}
	return excerpts, nil
}
