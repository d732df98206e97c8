package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/language/sentence"
)

// The Task of a context that is a sampled sentence.
const (
	cased   = "cased"
	uncased = "uncased" // With the entity in lower case.
)

// NewSentenceSet makes the set for part of speech, from the samples that the selection names.
func NewSentenceSet(ctx context.Context, store *clickhouse.Store, b *benchmark.Benchmark, selection Selection) (*Set, error) {
	sentences, err := store.Sentences(ctx, selection.Samples, selection.Contexts)
	if err != nil {
		return nil, err
	}
	entities, types := map[string]benchmark.Entity{}, map[string]bool{}
	for _, e := range b.Entities {
		entities[e.ID], types[e.Type] = e, true
	}
	wantedTypes, err := narrow("type", slices.Sorted(maps.Keys(types)), &selection.Types)
	if err != nil {
		return nil, err
	}
	languages, err := narrow("language", b.Languages[:], &selection.Languages)
	if err != nil {
		return nil, err
	}
	with := *b
	with.Contexts = nil
	var prompts []clickhouse.Prompt
	for _, s := range sentences {
		lang := slices.Index(b.Languages[:], s.Lang)
		if !slices.Contains(languages, s.Lang) || !slices.Contains(wantedTypes, entities[s.EntityID].Type) {
			continue
		}
		name := entities[s.EntityID].Text[lang]
		at := sentence.Mentions(s.Text, name)[0]
		for _, casing := range []string{cased, uncased} {
			// A script without case has no second form.
			if casing == uncased && strings.ToUpper(name) == strings.ToLower(name) {
				continue
			}
			c := benchmark.Context{ID: digest.Short(s.EntityID, s.Lang, s.Text, casing), Task: casing, Text: make([]string, len(b.Languages))}
			c.Text[lang] = s.Text[:at] + benchmark.Mask + s.Text[at+len(name):]
			with.Contexts = append(with.Contexts, c)
			prompts = append(prompts, clickhouse.Prompt{EntityID: s.EntityID, Lang: s.Lang, ContextID: c.ID})
		}
	}
	slices.SortFunc(with.Contexts, func(x, y benchmark.Context) int { return cmp.Compare(x.ID, y.ID) })
	set := &Set{From: &with, All: slices.Values(prompts)}
	return set, set.identify(POS, selection, 0, nil)
}

// Source returns the benchmark that a stored set's prompts resolve in.
func Source(ctx context.Context, store *clickhouse.Store, stored clickhouse.PromptSet) (*benchmark.Benchmark, error) {
	b, err := store.Benchmark(ctx, stored.Benchmark, stored.Version)
	if err != nil || stored.Task != POS {
		return b, err
	}
	var selection Selection
	if err := json.Unmarshal([]byte(stored.Selection), &selection); err != nil {
		return nil, err
	}
	set, err := NewSentenceSet(ctx, store, b, selection)
	if err != nil {
		return nil, err
	}
	return set.From, nil
}
