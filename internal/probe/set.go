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
	"caravan/internal/benchmark"
	"caravan/internal/digest"
)

// QA is extractive question answering (section 3.3).
const QA = "qa"

// DefaultSample is the paper's sample for each task.
var DefaultSample = map[string]int{QA: 1000}

// Selection chooses the prompts of a set. A zero field leaves nothing out.
type Selection struct {
	Sample    int      `json:"sample,omitempty"`   // Entities per type and culture.
	Contexts  int      `json:"contexts,omitempty"` // Contexts per type.
	Types     []string `json:"types,omitempty"`
	Languages []string `json:"languages,omitempty"`
}

// Set is a prompt set, with what it takes to list its prompts.
type Set struct {
	clickhouse.PromptSet
	languages []string
	entities  []benchmark.Entity
	contexts  map[string][]benchmark.Context // By entity type.
}

// NewSet draws a set. The same arguments always give the same one.
func NewSet(b *benchmark.Benchmark, task string, selection Selection, seed int64) (*Set, error) {
	groups := map[string]map[string][]benchmark.Entity{} // By type and culture.
	for _, e := range b.Entities {
		// An entity with one spelling would make the languages' samples differ.
		if e.Culture == benchmark.Foreign || e.Text[0] == "" || e.Text[1] == "" {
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
	s := &Set{contexts: map[string][]benchmark.Context{}}
	if s.languages, err = narrow("language", b.Languages[:], &selection.Languages); err != nil {
		return nil, err
	}
	for _, entityType := range types {
		contexts := slices.DeleteFunc(slices.Clone(b.Contexts), func(c benchmark.Context) bool { return c.Task != task || !c.Takes(entityType) })
		s.contexts[entityType] = draw(contexts, selection.Contexts, seed, func(c benchmark.Context) string { return c.ID })
		for _, culture := range []string{b.Culture, b.Reference} {
			drawn := draw(groups[entityType][culture], selection.Sample, seed, func(e benchmark.Entity) string { return e.ID })
			s.entities = append(s.entities, drawn...)
			s.Prompts += uint64(len(drawn) * len(s.contexts[entityType]) * len(s.languages))
		}
	}
	if s.Prompts == 0 {
		return nil, fmt.Errorf("the benchmark %q has no %s context for any of the chosen entities", b.Name, task)
	}
	described, err := json.Marshal(selection)
	s.Benchmark, s.Version, s.Task, s.Selection, s.Seed = b.Name, b.Version, task, string(described), seed
	s.ID = digest.Short(b.Name, b.Version, task, s.Selection, strconv.FormatInt(seed, 10))
	return s, err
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

// All lists the prompts.
func (s *Set) All() iter.Seq[clickhouse.Prompt] {
	return func(yield func(clickhouse.Prompt) bool) {
		for _, e := range s.entities {
			for _, c := range s.contexts[e.Type] {
				for _, lang := range s.languages {
					if !yield(clickhouse.Prompt{EntityID: e.ID, Lang: lang, ContextID: c.ID}) {
						return
					}
				}
			}
		}
	}
}
