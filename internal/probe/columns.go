package probe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/task"
)

// column is what a placeholder stands for.
type column struct {
	value      func(Question) string
	mayBeEmpty bool
	isExtra    bool // It can change within a version.
	isOfEntity bool
}

// reserved is the placeholders that mean the same in every benchmark.
var reserved = map[string]column{
	task.Entity:   {value: func(q Question) string { return q.Spelling }},
	task.Type:     {value: func(q Question) string { return q.TypeWord }},
	task.Language: {value: func(q Question) string { return language.Name(q.Lang) }},
	task.Text: {value: func(q Question) string {
		before, after := q.context()
		return before + q.Spelling + after
	}},
}

func cell(value func(Question) string) column { return column{value: value, mayBeEmpty: true} }

func entityCell(value func(benchmark.Entity) string) column {
	return column{value: func(q Question) string { return value(q.Entity) }, mayBeEmpty: true, isOfEntity: true}
}

func entityColumns(b *benchmark.Benchmark) map[string]column {
	columns := map[string]column{}
	for _, e := range b.Entities {
		for key := range e.Extra {
			if columns[key].value == nil {
				columns[key] = column{value: func(q Question) string { return q.Entity.Extra[key] }, mayBeEmpty: true, isExtra: true, isOfEntity: true}
			}
		}
	}
	columns["type"] = entityCell(func(e benchmark.Entity) string { return e.Type })
	columns["type_word"] = reserved[task.Type]
	columns["culture"] = entityCell(func(e benchmark.Entity) string { return e.Culture })
	columns["country"] = entityCell(func(e benchmark.Entity) string { return e.Country })
	columns["source"] = entityCell(func(e benchmark.Entity) string { return e.Source })
	for i, lang := range b.Languages {
		columns[lang] = entityCell(func(e benchmark.Entity) string { return e.Text[i] })
	}
	return columns
}

func contextColumns(b *benchmark.Benchmark, t *task.Task) map[string]column {
	columns := map[string]column{}
	for _, c := range b.Contexts {
		if c.Task != t.Contexts && c.Task != t.CausalContexts {
			continue
		}
		for key := range c.Extra {
			columns[key] = column{value: func(q Question) string { return q.Context.Extra[key] }, mayBeEmpty: true, isExtra: true}
		}
		columns["type"] = cell(func(q Question) string { return q.Context.Type })
		if c.Culture != "" {
			columns["culture"] = cell(func(q Question) string { return q.Context.Culture })
		}
		columns["task"] = cell(func(q Question) string { return q.Context.Task })
	}
	return columns
}

// bindColumns finds each of a task's placeholders. A column's name can follow "entity." or "context.", and must if both have it.
func bindColumns(b *benchmark.Benchmark, t *task.Task) (map[string]column, error) {
	ofEntity, ofContext := entityColumns(b), contextColumns(b, t)
	bare := maps.Clone(ofEntity)
	maps.Copy(bare, ofContext)
	maps.Copy(bare, reserved)
	if t.HasChoiceInPrompt() && bare[task.Choice].value != nil {
		return nil, fmt.Errorf("the prompt of the task %s has {choice}, which stands for each choice in turn, and the benchmark has a column of that name: "+
			"for the column write {entity.choice} or {context.choice}, or else rename it", t.Name)
	}
	bound := map[string]column{}
	for _, name := range t.Placeholders() {
		found := bare[name]
		if key, ok := strings.CutPrefix(name, "entity."); ok {
			found = ofEntity[key]
		} else if key, ok := strings.CutPrefix(name, "context."); ok {
			found = ofContext[key]
		} else if reserved[name].value == nil && ofEntity[name].value != nil && ofContext[name].value != nil {
			return nil, fmt.Errorf("the task %s has {%s}, which is a column of both entities and contexts: write {entity.%[2]s} or {context.%[2]s}", t.Name, name)
		}
		if bound[name] = found; found.value == nil {
			return nil, fmt.Errorf("the task %s has the unknown placeholder {%s}. With the benchmark %q and contexts: %s, it can have {%s}. "+
				"If the benchmark's files have that column, load them again", t.Name, name, b.Name, t.Contexts, strings.Join(slices.Sorted(maps.Keys(bare)), "}, {"))
		}
	}
	return bound, nil
}

// wording is equal for sources that ask the same, and expect the same. It is a digest of the task's texts and
// of the extra columns that they use. A tagger's has how words are cut where there are no spaces. Otherwise the paper's tasks go by their names alone.
func (s *Source) wording() string {
	cells := []string{s.task.Digest()}
	for _, lang := range s.benchmark.Languages {
		if words := s.benchmark.Rules.For(lang).Words(); words != "" && s.task.Ask == task.Tag {
			cells = append(cells, words)
		}
	}
	if s.task.IsReleased() && len(cells) == 1 {
		return ""
	}
	for _, name := range s.task.Placeholders() {
		if c := s.columns[name]; c.isExtra {
			for _, e := range s.benchmark.Entities {
				cells = append(cells, c.value(Question{Entity: e}))
			}
			for _, context := range s.benchmark.Contexts {
				cells = append(cells, c.value(Question{Context: context}))
			}
		}
	}
	for _, e := range s.benchmark.Entities {
		if own := s.ownChoices(e); own != "" {
			cells = append(cells, e.ID, own)
		}
	}
	return digest.Short(cells...)
}

// checkLanguages returns an error if the task has no texts for a language that is to be asked.
func (s *Source) checkLanguages(languages []string) error {
	t := s.task
	for _, part := range []struct {
		key   string
		texts task.Texts
	}{{"prompt", t.Prompt}, {"question", t.Question}, {"choices", t.Choices}, {"answer", t.Answer}} {
		for _, lang := range languages {
			if part.texts != nil && part.texts.In(lang) == nil {
				return fmt.Errorf("the task %s has its %s in %s, and not in %s: add that, or leave it out with --lang",
					t.Name, part.key, strings.Join(slices.Sorted(maps.Keys(part.texts)), ", "), lang)
			}
		}
	}
	return nil
}

// checkScoredColumns returns an error if a score reads an extra column that the benchmark lacks. It would be empty in every row.
func checkScoredColumns(b *benchmark.Benchmark, t *task.Task) error {
	ofEntities, ofContexts := t.ExtraColumns()
	entities, contexts := b.ExtraColumns()
	for _, side := range []struct {
		what   string
		wanted []string
		has    map[string]string
	}{{"entities", ofEntities, entities}, {"contexts", ofContexts, contexts}} {
		for _, name := range side.wanted {
			if side.has[name] == "" {
				return fmt.Errorf("a score of the task %s reads the column %q, and the extra columns of the %s are %q", t.Name, name, side.what, slices.Sorted(maps.Keys(side.has)))
			}
		}
	}
	return nil
}
