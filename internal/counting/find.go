package counting

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"caravan/clickhouse"
	"caravan/consumers"
	"caravan/internal/base/digest"
	"caravan/internal/base/phrase"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/services"
	"caravan/producers"
)

// How much of a search Find returns. The views have the rest.
const (
	shownPhrases  = 100
	shownDomains  = 5
	shownPassages = 100
)

// Found is what a search has found so far.
type Found struct {
	clickhouse.Search
	clickhouse.Found
	producers.Summary
	Scope          clickhouse.Scope
	Shown          int // The phrases that have their domains and passages here.
	Done, Expected int // Sources.
	Took           time.Duration
}

// Err says why the search falls short, if it does.
func (f Found) Err() error {
	if n := len(f.Failures); n > 0 {
		return fmt.Errorf("%s failed and added nothing:\n%w", phrase.Plural(n, "shard"), errors.Join(f.Failures[:min(n, 10)]...))
	}
	if f.Documents == 0 {
		return fmt.Errorf("the corpus %q %w", f.Corpus, ErrEmpty)
	}
	return nil
}

// finder is a search being made.
type finder struct {
	*services.Services
	producers.Pass
	recipe    string
	asked     []string
	column    pairedColumn      // The one that --pairs names, if any.
	spellings string            // The language of those that the corpus was counted for, whose rules may be the ones that hold.
	counted   map[string]string // By source, the content hash that the corpus has.
	read      map[string]clickhouse.Source
}

// Find reads what a search has yet to read. On the way, it gives soFar what it has now and then.
func Find(ctx context.Context, s *services.Services, spec config.FindSpec, soFar func(Found)) (Found, error) {
	f, err := planFind(ctx, s, spec)
	if err != nil {
		return Found{}, err
	}
	if err := s.OpenAll(ctx); err != nil {
		return Found{}, err
	}
	f.Published = func() {
		if found, err := f.found(ctx); err == nil {
			soFar(found)
		}
	}
	started := time.Now()
	summary, err := f.run(ctx, false)
	if err == nil && slices.ContainsFunc(summary.Failures, func(err error) bool { return errors.Is(err, producers.ErrChanged) }) && f.hasOwnSources() {
		summary, err = f.run(ctx, true)
	}
	if err != nil {
		return Found{}, err
	}
	found, err := f.found(ctx)
	found.Summary, found.Took = summary, time.Since(started)
	return found, err
}

func planFind(ctx context.Context, s *services.Services, spec config.FindSpec) (f *finder, err error) {
	if err := checkFind(spec); err != nil {
		return nil, err
	}
	f = &finder{Services: s, Pass: producers.Pass{Direct: spec.Direct, Flow: flow(s)}}
	if spec.Lang, err = f.listSources(ctx, spec.CorpusSpec); err != nil {
		return nil, err
	}
	languages, err := s.Store.Languages.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	if f.asked, err = phrasesOf(ctx, s, spec); err != nil {
		return nil, err
	}
	with, _ := distinct(trimmed(spec.With)) // They are among those.
	normalizations, _ := spec.Normalizations()
	if err := languages.CheckCorpus(spec.Lang, cmp.Or(f.spellings, spec.Lang), nil); err != nil {
		return nil, err
	}
	f.Rules = languages.ForCorpus(spec.Lang, cmp.Or(f.spellings, spec.Lang))
	f.Search = clickhouse.Search{
		Corpus: spec.Name, Rule: cmp.Or(strings.TrimPrefix(spec.Rule, config.Rules[0]), f.Rules.Rule), With: slices.Sorted(slices.Values(with)),
		Seed: spec.Seed, Passages: spec.Passages, Domains: spec.Domains, URLField: spec.URLField,
	}
	if spec.Pairs != "" {
		if err := f.readPairs(ctx, spec, languages); err != nil {
			return nil, err
		}
	}
	f.Scope = f.Search.Scope(spec.Lang, normalizations[0])
	f.recipe = digest.Of(f.String(), spec.Lang, f.Scope.Normalization, f.Rules.Encode(spec.Fold), strconv.Itoa(clickhouse.RuleVersion))
	return f, nil
}

// hasOwnSources reports whether the search has read something that no count vouches for.
func (f *finder) hasOwnSources() bool {
	return slices.ContainsFunc(f.Excerpts, func(e producers.Excerpt) bool {
		return f.read[e.Source.Name].ContentHash != "" && (f.counted[e.Source.Name] == "" || e.Source.Topic != "")
	})
}

// choose goes on with an earlier search that has these phrases, unless a source that it has read has changed.
func (f *finder) choose(ctx context.Context, afresh bool) error {
	earlier, err := f.Store.Searches.List(ctx, f.Corpus, f.recipe)
	if err != nil {
		return err
	}
	for _, e := range earlier {
		if slices.ContainsFunc(f.Phrases, func(p string) bool { _, has := slices.BinarySearch(e.Phrases, p); return !has }) {
			continue
		}
		f.name(e.ID)
		if f.read, err = producers.Manifest(ctx, f.Store, f.Scope); err != nil {
			return err
		}
		switch stale, exact := afresh || f.isStale(), len(e.Phrases) == len(f.Phrases); {
		case stale && exact:
			if err := f.Store.Searches.Drop(ctx, f.Scope); err != nil {
				return err
			}
		case !stale && (exact || !slices.ContainsFunc(f.Excerpts, func(e producers.Excerpt) bool { return f.read[e.Source.Name].ContentHash == "" })):
			f.Phrases = e.Phrases
			return nil
		}
	}
	f.name(digest.Short(rand.Text()))
	f.read = nil
	return nil
}

func (f *finder) name(id string) {
	f.ID = id
	f.Scope = f.Search.Scope(f.Scope.Lang, f.Scope.Normalization)
}

// isStale reports whether the search has read a source that now has other content, or is to be read in another way.
func (f *finder) isStale() bool {
	for name, source := range f.read {
		if hash := f.counted[name]; hash != "" && source.ContentHash != "" && hash != source.ContentHash && !strings.HasPrefix(name, "kafka:") {
			return true
		}
	}
	jobs := map[corpus.Options]string{}
	return slices.ContainsFunc(f.Excerpts, func(e producers.Excerpt) bool {
		known := f.read[e.Source.Name]
		if known.ContentHash != "" && jobs[e.Options] == "" {
			jobs[e.Options] = clickhouse.Job{Dictionary: known.Dictionary, Options: e.Options.String()}.For(f.Search).ID
		}
		return known.ContentHash != "" && known.Job != jobs[e.Options]
	})
}

func (f *finder) run(ctx context.Context, afresh bool) (summary producers.Summary, err error) {
	f.Phrases = slices.Sorted(slices.Values(f.asked))
	if err := f.choose(ctx, afresh); err != nil {
		return summary, err
	}
	if err := f.Store.Searches.Save(ctx, f.Search, f.Scope, f.recipe, f.Phrases); err != nil {
		return summary, err
	}
	f.Pairing = f.pairing()
	var sources []corpus.Source
	for i, e := range f.Excerpts {
		f.Excerpts[i].ContentHash, sources = cmp.Or(f.counted[e.Source.Name], f.read[e.Source.Name].ContentHash), append(sources, e.Source)
	}
	consume := blockConsumer(consumers.Count)
	if f.Direct {
		consume = shardConsumer(f.Services, sources)
	}
	err = services.WithWorker(ctx, localWorker(f.Services, consume, nil), func(ctx context.Context) (err error) {
		summary, err = producers.Search(ctx, f.Store, f.Cluster, f.Pass)
		return err
	})
	return summary, err
}

func (f *finder) found(ctx context.Context) (found Found, err error) {
	found = Found{Search: f.Search, Scope: f.Scope, Shown: shownPhrases}
	manifest, err := f.Store.Corpora.Manifest(ctx, f.Scope)
	if err != nil {
		return found, err
	}
	for _, source := range manifest {
		if found.Expected++; source.ContentHash != "" {
			found.Done++
		}
	}
	found.Found, err = f.Store.Searches.Found(ctx, f.Search, f.Scope, f.asked, shownPhrases, shownDomains, shownPassages)
	found.Together = f.withZeros(found.Together, f.asked[:min(len(f.asked), shownPhrases)])
	return found, err
}
