package counting

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	tags "golang.org/x/text/language"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/corpus"
	"caravan/internal/language"
	"caravan/internal/services"
	"caravan/producers"
)

// excerptOf finds a counted source again, to be read as it was then.
func excerptOf(ctx context.Context, s *services.Services, counted clickhouse.CountedSource) (e producers.Excerpt, err error) {
	sources, err := corpus.Expand(ctx, []string{counted.Name}, counted.Lang, hub(s))
	if err != nil {
		return e, fmt.Errorf("each shard is read again where it was counted, which cannot be a stream: %w", err)
	}
	e = producers.Excerpt{Source: sources[0], Options: corpus.ParseOptions(counted.Options), ContentHash: counted.ContentHash, Whole: true}
	e.Options.SkipBadLines = counted.BadLines > 0
	return e, nil
}

// listSources sets what a search is to read, and returns the language of that text.
func (f *finder) listSources(ctx context.Context, spec config.CorpusSpec) (lang string, err error) {
	var given producers.Corpus
	if len(spec.Sources) > 0 {
		if given, err = ListSources(ctx, f.Services, spec); err != nil {
			return "", err
		}
	}
	if err := f.OpenStore(ctx); err != nil {
		return "", err
	}
	counted, err := f.Store.Corpora.CountedSources(ctx, spec.Name)
	if err != nil {
		return "", err
	}
	if lang, err = textLanguage(counted, spec); err != nil {
		return "", err
	}
	counted = slices.DeleteFunc(counted, func(source clickhouse.CountedSource) bool { return source.Lang != lang })
	f.Others, f.counted = given.Listed, map[string]string{}
	for _, source := range counted {
		f.spellings = source.Spellings
		f.Others, f.counted[source.Name] = append(f.Others, corpus.Source{Name: source.Name}), source.ContentHash
	}
	for _, source := range given.Sources {
		f.Excerpts = append(f.Excerpts, producers.Excerpt{Source: source, Options: given.Options, Whole: true})
	}
	if len(spec.Sources) == 0 {
		err = f.listCounted(ctx, counted, spec)
	}
	return lang, err
}

func (f *finder) listCounted(ctx context.Context, counted []clickhouse.CountedSource, spec config.CorpusSpec) error {
	chosen, err := corpus.Select(f.Others, spec.Shards, "")
	if err != nil {
		return err
	}
	for _, source := range chosen {
		at, _ := slices.BinarySearchFunc(counted, source.Name, func(c clickhouse.CountedSource, name string) int { return strings.Compare(c.Name, name) })
		if counted[at].ContentHash == "" {
			continue
		}
		if strings.HasPrefix(source.Name, "stream:") {
			slog.Warn("a stream cannot be read again, unless it is given with --source -", "source", source.Name)
			continue
		}
		e, err := excerptOf(ctx, f.Services, counted[at])
		if err != nil {
			return err
		}
		e.Options.SkipBadLines = e.Options.SkipBadLines || spec.SkipBadLines
		if err := e.Source.Referable(); err != nil && spec.Direct {
			return fmt.Errorf("%s must be read without --direct: %w", source.Name, err)
		}
		f.Excerpts = append(f.Excerpts, e)
	}
	if len(f.Excerpts) == 0 {
		return fmt.Errorf("none of those shards of %q has been counted and can be read again; the manifest view lists them", spec.Name)
	}
	return nil
}

// textLanguage returns the language that a corpus has its text under.
func textLanguage(counted []clickhouse.CountedSource, spec config.CorpusSpec) (string, error) {
	var known []string
	for _, source := range counted {
		known = append(known, source.Lang)
	}
	slices.Sort(known)
	known = slices.Compact(known)
	lang := strings.ToLower(spec.Lang)
	_, malformed := tags.Parse(lang)
	switch {
	case slices.Contains(known, lang):
		return lang, nil
	case slices.Contains(known, language.Base(lang)):
		return language.Base(lang), nil
	case len(spec.Sources) > 0 && malformed != nil:
		return "", fmt.Errorf("--lang takes a language code such as ar or en, not %q", spec.Lang)
	case len(spec.Sources) > 0:
		return lang, nil
	case len(known) == 0:
		return "", fmt.Errorf("no corpus named %q has been counted; to read a new one, give --lang and --source", spec.Name)
	case len(known) == 1 && lang == "":
		return known[0], nil
	}
	return "", fmt.Errorf("the corpus %q has text in %s; choose with --lang", spec.Name, strings.Join(known, " and "))
}
