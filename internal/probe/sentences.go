package probe

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/language/sentence"
	"caravan/internal/task"
)

// The Task of a context that is a sampled sentence.
const (
	cased   = "cased"
	uncased = "uncased" // With the entity in lower case.
)

// NewSentenceSet makes a set whose contexts are the samples of sentences that the selection names.
func NewSentenceSet(ctx context.Context, store *clickhouse.Store, b *benchmark.Benchmark, t *task.Task, selection Selection) (*Set, error) {
	sentences, err := store.Samples.Sentences(ctx, selection.Samples, selection.Contexts)
	if err != nil {
		return nil, err
	}
	entities, types := map[string]benchmark.Entity{}, map[string]bool{}
	for _, e := range b.Entities {
		entities[e.ID], types[e.Type] = e, true
	}
	with := *b
	with.Contexts = nil
	set, wantedTypes, languages, err := startSet(&with, t, slices.Sorted(maps.Keys(types)), &selection)
	if err != nil {
		return nil, err
	}
	var prompts []clickhouse.Prompt
	for _, s := range sentences {
		lang := slices.Index(b.Languages, s.Lang)
		if !slices.Contains(languages, s.Lang) || !slices.Contains(wantedTypes, entities[s.EntityID].Type) {
			continue
		}
		name := entities[s.EntityID].Text[lang]
		mentions := sentence.Find(b.Rules.For(s.Lang), s.Text, name)
		if len(mentions) == 0 {
			set.LeftOut["sentences that were sampled under other rules of their language"]++
			continue
		}
		at := mentions[0]
		for _, casing := range []string{cased, uncased} {
			// A script without case has no second form.
			if casing == uncased && (t.Ask != task.Tag || strings.ToUpper(name) == strings.ToLower(name)) {
				continue
			}
			c := benchmark.Context{ID: digest.Short(s.EntityID, s.Lang, s.Text, casing), Task: casing, Text: make([]string, len(b.Languages))}
			c.Text[lang] = s.Text[:at.Start] + benchmark.Mask + s.Text[at.End:]
			q := set.question(entities[s.EntityID], c, s.Lang)
			if flaw := q.flaw(); flaw != "" {
				set.LeftOut["sentences where "+flaw]++
				continue
			}
			if with.Contexts = append(with.Contexts, c); !slices.Contains(set.Types, q.Entity.Type) {
				set.Types = append(set.Types, q.Entity.Type)
			}
			q.prompts(func(p clickhouse.Prompt) bool { prompts = append(prompts, p); return true })
		}
	}
	slices.SortFunc(with.Contexts, func(x, y benchmark.Context) int { return cmp.Compare(x.ID, y.ID) })
	set.All = slices.Values(prompts)
	return set, set.identify(selection, 0, nil)
}
