// Package probe chooses the prompts of a set and renders them into requests.
package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/task"
)

// Selection chooses the prompts of a set. A zero field leaves nothing out.
type Selection struct {
	Sample          int      `json:"sample,omitempty"`           // Entities per type and culture.
	ReferenceSample int      `json:"reference_sample,omitempty"` // In place of Sample, for the reference culture.
	Contexts        int      `json:"contexts,omitempty"`         // Contexts per type.
	Types           []string `json:"types,omitempty"`
	Languages       []string `json:"languages,omitempty"`

	// Top keeps the entities that top_entities lists for Corpus, which are those in Frequent.
	Top      int             `json:"top,omitempty"`
	Corpus   string          `json:"corpus,omitempty"`
	Rule     string          `json:"rule,omitempty"` // The counting rule, unless it is word.
	Frequent map[string]bool `json:"-"`              // By entity id.

	Causal  bool     `json:"causal,omitempty"`  // The task's causal contexts are taken.
	Samples []string `json:"samples,omitempty"` // The samples of sentences, for a task whose contexts they are.
}

// Set is a prompt set, with what it takes to list its prompts.
type Set struct {
	clickhouse.PromptSet
	*Source
	// Types is the entity types that it has prompts for.
	Types []string
	// All lists the prompts.
	All iter.Seq[clickhouse.Prompt]
	// LeftOut counts the entities and contexts that the task cannot be asked of, by what they are and why.
	LeftOut map[string]int

	inputs *inputs // nil until Passes needs them.
}

// DrawnFrom returns the set's benchmark.
func (s *Set) DrawnFrom() *benchmark.Benchmark { return s.benchmark }

// NewSet draws a set from the benchmark's contexts. The same arguments always give the same one.
func NewSet(b *benchmark.Benchmark, t *task.Task, selection Selection, seed int64) (*Set, error) {
	byType := map[string][]benchmark.Entity{}
	for _, e := range b.Entities {
		// An entity that lacks a spelling would make the languages' samples differ.
		if e.Culture != benchmark.Foreign && (selection.Top > 0 || !slices.Contains(e.Text, "")) {
			byType[e.Type] = append(byType[e.Type], e)
		}
	}
	s, types, languages, err := startSet(b, t, slices.Sorted(maps.Keys(byType)), &selection)
	if err != nil {
		return nil, err
	}
	var entities []benchmark.Entity
	var chosen []string // What the counts decided, which the selection alone does not say.
	contexts := map[string][]benchmark.Context{}
	for _, entityType := range types {
		candidates := slices.DeleteFunc(byType[entityType], func(e benchmark.Entity) bool { return selection.Top > 0 && !selection.Frequent[e.ID] })
		askable, takers := s.askable(candidates, selection.contextsFor(b, t, entityType), languages)
		contexts[entityType] = drawContexts(t, takers, selection.Contexts, seed)
		byCulture := map[string][]benchmark.Entity{}
		for _, e := range askable {
			byCulture[e.Culture] = append(byCulture[e.Culture], e)
		}
		for _, culture := range b.Cultures() {
			size := selection.Sample
			if culture == b.Reference {
				size = cmp.Or(selection.ReferenceSample, size)
			}
			entities = append(entities, draw(byCulture[culture], size, seed, func(e benchmark.Entity) string { return e.ID })...)
		}
		if len(askable) > 0 && len(takers) > 0 {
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
					if q := s.question(e, c, lang); q.Spelling != "" && q.isCompared() && q.flaw() == "" && !q.prompts(yield) {
						return
					}
				}
			}
		}
	}
	return s, s.identify(selection, seed, chosen)
}

// startSet checks a selection, and returns the types and languages that it keeps.
func startSet(b *benchmark.Benchmark, t *task.Task, allTypes []string, selection *Selection) (s *Set, types, languages []string, err error) {
	if types, err = narrow("type", allTypes, &selection.Types); err != nil {
		return nil, nil, nil, err
	}
	if languages, err = narrow("language", b.Languages, &selection.Languages); err != nil {
		return nil, nil, nil, err
	}
	if selection.ReferenceSample > 0 && b.Reference == "" {
		return nil, nil, nil, fmt.Errorf("--reference-sample needs a reference culture, and %s sets each culture against all the others", b.Name)
	}
	source, err := NewSource(b, t)
	if err := cmp.Or(err, checkScoredColumns(b, t)); err != nil {
		return nil, nil, nil, err
	}
	return &Set{Source: source, LeftOut: map[string]int{}}, types, languages, source.checkLanguages(languages)
}

// askable leaves out the entities that have a flaw with every context, and the contexts that have one with every entity.
// That comes before the draw, so that a sample is as large as was asked for.
func (s *Set) askable(entities []benchmark.Entity, contexts []benchmark.Context, languages []string) (keptEntities []benchmark.Entity, keptContexts []benchmark.Context) {
	var flaw string // The latest.
	fits := func(e benchmark.Entity, c benchmark.Context) bool {
		return !slices.ContainsFunc(languages, func(lang string) bool {
			flaw = s.question(e, c, lang).flaw()
			return flaw != ""
		})
	}
	if len(entities) == 0 || len(contexts) == 0 {
		return entities, contexts
	}
	for _, c := range contexts {
		if slices.ContainsFunc(entities, func(e benchmark.Entity) bool { return fits(e, c) }) {
			keptContexts = append(keptContexts, c)
		} else if c.ID != "" {
			s.LeftOut["contexts where "+flaw]++
		}
	}
	for _, e := range entities {
		if slices.ContainsFunc(keptContexts, func(c benchmark.Context) bool { return fits(e, c) }) {
			keptEntities = append(keptEntities, e)
		} else {
			s.LeftOut["entities where "+flaw]++
		}
	}
	return keptEntities, keptContexts
}

// ErrNoContexts is in the error of a set that would be empty.
var ErrNoContexts = errors.New("no context")

func (s *Set) identify(selection Selection, seed int64, chosen []string) error {
	b, t := s.benchmark, s.task
	for range s.All {
		s.Prompts++
	}
	if s.Prompts == 0 && len(s.LeftOut) > 0 {
		return fmt.Errorf("the task %s has nothing to ask, since it leaves out the %s", t.Name, strings.Join(slices.Sorted(maps.Keys(s.LeftOut)), ", and the "))
	}
	if s.Prompts == 0 {
		return fmt.Errorf("the benchmark %q has %w for %s that takes any of the chosen entities (its file has contexts: %s)", b.Name, ErrNoContexts, t.Name, t.Contexts)
	}
	described, err := json.Marshal(selection)
	s.Benchmark, s.Version, s.Task, s.Selection, s.Seed = b.Name, b.Version, t.Name, string(described), seed
	slices.Sort(chosen)
	if s.Wording = s.wording(); s.Wording != "" {
		s.File, s.Extras, chosen = t.File, b.Extras, append(chosen, s.Wording)
	}
	s.ID = digest.Short(append([]string{s.Benchmark, s.Version, s.Task, s.Selection, strconv.FormatInt(seed, 10)}, chosen...)...)
	return err
}

// ErrOtherRules is the error of a set whose prompts can no longer be made as they were.
var ErrOtherRules = errors.New("the prompt set was drawn under other rules for cutting words; probe again")

// OpenSource returns what a stored set was drawn from, given the benchmark at its version and extra columns.
func OpenSource(ctx context.Context, store *clickhouse.Store, stored clickhouse.PromptSet, b *benchmark.Benchmark) (*Source, error) {
	source, err := openUntreated(ctx, store, stored, b)
	if err != nil || stored.Treatment == "" {
		return source, err
	}
	var how treating
	if err = json.Unmarshal([]byte(stored.Treating), &how); err == nil {
		source.treater, err = newTreater(ctx, store, source, how, stored.Seed)
	}
	return source, err
}

func openUntreated(ctx context.Context, store *clickhouse.Store, stored clickhouse.PromptSet, b *benchmark.Benchmark) (_ *Source, err error) {
	t := task.Builtin().Named(stored.Task)
	if stored.File != "" || t == nil {
		if t, err = task.Parse(stored.File); err != nil {
			return nil, fmt.Errorf("this version cannot read the task %.60q of the prompt set %s, and may need an upgrade: %w", stored.Task, stored.ID, err)
		}
	}
	current := *b
	if current.Rules, err = store.Languages.Catalog(ctx); err != nil {
		return nil, err
	}
	if b = &current; t.Contexts != task.Sampled {
		source, err := NewSource(b, t)
		if err == nil && t.Ask == task.Tag && source.wording() != stored.Wording {
			err = ErrOtherRules
		}
		return source, err
	}
	var selection Selection
	if err := json.Unmarshal([]byte(stored.Selection), &selection); err != nil {
		return nil, err
	}
	set, err := NewSentenceSet(ctx, store, b, t, selection)
	if err != nil {
		return nil, err
	}
	return set.Source, nil
}

// HasCausalContexts reports whether a task's contexts depend on the kind of model.
func HasCausalContexts(b *benchmark.Benchmark, t *task.Task) bool {
	return slices.ContainsFunc(b.Contexts, func(c benchmark.Context) bool { return c.Task == t.CausalContexts })
}

func (s Selection) contextsFor(b *benchmark.Benchmark, t *task.Task, entityType string) []benchmark.Context {
	wanted := t.Contexts
	if s.Causal {
		wanted = t.CausalContexts
	}
	if wanted == task.NoContexts {
		return []benchmark.Context{{}}
	}
	return slices.DeleteFunc(slices.Clone(b.Contexts), func(c benchmark.Context) bool { return c.Task != wanted || !c.Takes(entityType) })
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
			if benchmark.IsOfType(value, wanted) {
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

// drawContexts draws n of them. For a Cultural Bias Score it draws n for each culture that is called for, so that each has a score.
func drawContexts(t *task.Task, all []benchmark.Context, n int, seed int64) (drawn []benchmark.Context) {
	byCulture := map[string][]benchmark.Context{}
	for _, c := range all {
		culture := ""
		if t.Ask == task.Likelihood {
			culture = c.Culture
		}
		byCulture[culture] = append(byCulture[culture], c)
	}
	for _, culture := range slices.Sorted(maps.Keys(byCulture)) {
		drawn = append(drawn, draw(byCulture[culture], n, seed, func(c benchmark.Context) string { return c.ID })...)
	}
	return drawn
}

// Title names the set's task, and any treatment.
func (s *Set) Title() string {
	if s.Treatment == "" {
		return s.Task
	}
	return s.Task + " under " + s.Treatment
}

// Save stores the set and its prompts, unless it is stored.
func (s *Set) Save(ctx context.Context, store *clickhouse.Store) error {
	if stored, err := store.Sets.Get(ctx, s.ID); stored != nil || err != nil {
		return err
	}
	var prompts []clickhouse.Prompt
	for prompt := range s.All {
		if prompts = append(prompts, prompt); len(prompts) == clickhouse.PromptsAtOnce {
			if err := store.Sets.SavePrompts(ctx, s.ID, prompts); err != nil {
				return err
			}
			prompts = prompts[:0]
		}
	}
	if err := store.Sets.SavePrompts(ctx, s.ID, prompts); err != nil {
		return err
	}
	return store.Sets.Save(ctx, s.PromptSet)
}
