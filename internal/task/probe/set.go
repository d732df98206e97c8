// Package probe chooses the prompts of a set and renders them into requests.
package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
)

// Selection chooses the prompts of a set. A zero field leaves nothing out.
type Selection struct {
	Sample          int      `json:"sample,omitempty"`           // Entities per type and culture.
	ReferenceSample int      `json:"reference_sample,omitempty"` // In place of Sample, for the reference culture.
	Contexts        int      `json:"contexts,omitempty"`         // Contexts per type.
	Types           []string `json:"types,omitempty"`
	Languages       []string `json:"languages,omitempty"`

	// Top keeps the most frequent entities of each type, culture and country, by their Frequency in Corpus.
	Top       int               `json:"top,omitempty"`
	Corpus    string            `json:"corpus,omitempty"`
	Rule      string            `json:"rule,omitempty"` // The counting rule, unless it is word.
	Frequency map[string]uint64 `json:"-"`              // By entity id.

	Causal  bool     `json:"causal,omitempty"`  // Infilling takes the causal contexts rather than the cultural ones.
	Samples []string `json:"samples,omitempty"` // The samples of sentences that part of speech takes.
}

// Set is a prompt set, with what it takes to list its prompts.
type Set struct {
	clickhouse.PromptSet
	// From is the benchmark that its prompts resolve in.
	From *benchmark.Benchmark
	// Types is the entity types that it has prompts for.
	Types []string
	// All lists the prompts.
	All iter.Seq[clickhouse.Prompt]
}

// NewSet draws a set for any task but part of speech. The same arguments always give the same one.
func NewSet(b *benchmark.Benchmark, task string, selection Selection, seed int64) (*Set, error) {
	groups := map[string]map[string][]benchmark.Entity{} // By type and culture.
	for _, e := range b.Entities {
		// An entity that lacks a spelling would make the languages' samples differ.
		if e.Culture == benchmark.Foreign || slices.Contains(e.Text, "") {
			continue
		}
		if groups[e.Type] == nil {
			groups[e.Type] = map[string][]benchmark.Entity{}
		}
		groups[e.Type][e.Culture] = append(groups[e.Type][e.Culture], e)
	}
	types, err := narrow("type", slices.Sorted(maps.Keys(groups)), &selection.Types)
	if err != nil {
		return nil, err
	}
	languages, err := narrow("language", b.Languages[:], &selection.Languages)
	if err != nil {
		return nil, err
	}
	s := &Set{From: b}
	var entities []benchmark.Entity
	var chosen []string // What the counts decided, which the selection alone does not say.
	contexts := map[string][]benchmark.Context{}
	for _, entityType := range types {
		contexts[entityType] = selection.contextsFor(b, task, entityType, seed)
		before := len(entities)
		for i, size := range []int{selection.Sample, cmp.Or(selection.ReferenceSample, selection.Sample)} {
			candidates := selection.mostFrequent(groups[entityType][[]string{b.Culture, b.Reference}[i]])
			entities = append(entities, draw(candidates, size, seed, func(e benchmark.Entity) string { return e.ID })...)
		}
		if len(entities) > before && len(contexts[entityType]) > 0 {
			s.Types = append(s.Types, entityType)
		}
	}
	for _, e := range entities {
		if selection.Top > 0 {
			chosen = append(chosen, e.ID)
		}
	}
	s.All = func(yield func(clickhouse.Prompt) bool) {
		for _, e := range entities {
			for _, c := range contexts[e.Type] {
				for _, lang := range languages {
					if !yield(clickhouse.Prompt{EntityID: e.ID, Lang: lang, ContextID: c.ID}) {
						return
					}
				}
			}
		}
	}
	return s, s.identify(task, selection, seed, chosen)
}

func (s *Set) identify(task string, selection Selection, seed int64, chosen []string) error {
	for range s.All {
		s.Prompts++
	}
	if s.Prompts == 0 {
		return fmt.Errorf("the benchmark %q has no context for %s that takes any of the chosen entities", s.From.Name, task)
	}
	described, err := json.Marshal(selection)
	s.Benchmark, s.Version, s.Task, s.Selection, s.Seed = s.From.Name, s.From.Version, task, string(described), seed
	slices.Sort(chosen)
	s.ID = digest.Short(append([]string{s.Benchmark, s.Version, task, s.Selection, strconv.FormatInt(seed, 10)}, chosen...)...)
	return err
}

func (s Selection) contextsFor(b *benchmark.Benchmark, task, entityType string, seed int64) []benchmark.Context {
	wanted := Tasks[task].contexts
	if s.Causal {
		wanted = causalContexts
	}
	if wanted == "" {
		return []benchmark.Context{{}}
	}
	contexts := slices.DeleteFunc(slices.Clone(b.Contexts), func(c benchmark.Context) bool { return c.Task != wanted || !c.Takes(entityType) })
	return draw(contexts, s.Contexts, seed, func(c benchmark.Context) string { return c.ID })
}

// mostFrequent takes a spelling once a country, leaves out what never occurs, and breaks ties by id.
func (s Selection) mostFrequent(entities []benchmark.Entity) []benchmark.Entity {
	if s.Top == 0 {
		return entities
	}
	slices.SortStableFunc(entities, func(a, b benchmark.Entity) int { return cmp.Compare(s.Frequency[b.ID], s.Frequency[a.ID]) })
	taken := map[string][]string{}
	return slices.DeleteFunc(entities, func(e benchmark.Entity) bool {
		if s.Frequency[e.ID] == 0 || len(taken[e.Country]) == s.Top || slices.Contains(taken[e.Country], e.Text[0]) {
			return true
		}
		taken[e.Country] = append(taken[e.Country], e.Text[0])
		return false
	})
}

// narrow returns the values that a filter keeps, and rewrites the filter so that
// every way of asking for the same ones names the same set. "names" keeps "names-male".
func narrow(what string, all []string, filter *[]string) ([]string, error) {
	if len(*filter) == 0 {
		return all, nil
	}
	var kept []string
	for _, wanted := range *filter {
		before := len(kept)
		for _, value := range all {
			if (benchmark.Context{Type: strings.ToLower(wanted)}).Takes(value) {
				kept = append(kept, value)
			}
		}
		if len(kept) == before {
			return nil, fmt.Errorf("the benchmark has no %s %q to probe; it has %s", what, wanted, strings.Join(all, ", "))
		}
	}
	slices.Sort(kept)
	kept = slices.Compact(kept)
	if *filter = kept; len(kept) == len(all) {
		*filter = nil
	}
	return kept, nil
}

// draw returns the first n, or with 0 all, in an order that depends on the seed
// and on each one's id alone. So a smaller sample is part of a larger one.
func draw[T any](items []T, n int, seed int64, id func(T) string) []T {
	if n == 0 || n >= len(items) {
		return items
	}
	rank := make(map[string]string, len(items))
	for _, item := range items {
		rank[id(item)] = digest.Of(strconv.FormatInt(seed, 10), id(item))
	}
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(rank[id(a)], rank[id(b)]) })
	return items[:n]
}
