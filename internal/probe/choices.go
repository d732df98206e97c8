package probe

import (
	"fmt"
	"slices"
	"strings"

	"caravan/internal/benchmark"
	"caravan/internal/task"
)

// gatherChoices finds the values that the task's column has in each type, among the entities that can be probed.
func (s *Source) gatherChoices() error {
	column := s.columns[s.task.ChoicesFrom]
	if !column.isOfEntity {
		return fmt.Errorf("the task %s has choices_from: %s, which must be a column of the entities, such as country", s.task.Name, s.task.ChoicesFrom)
	}
	cells := map[string][]string{} // By type.
	for _, e := range s.benchmark.Entities {
		if e.Culture != benchmark.Foreign {
			cells[e.Type] = append(cells[e.Type], column.value(Question{Entity: e}))
		}
	}
	s.choices = map[string][]string{}
	for _, e := range s.benchmark.Entities {
		if _, isKnown := s.choices[e.Type]; isKnown || s.ownChoices(e) != "" {
			continue
		}
		s.choices[e.Type] = benchmark.Choices(cells[e.Type])
		if n := len(s.choices[e.Type]); n > task.MaxChoices {
			return fmt.Errorf("the task %s would have %d choices for %s, more than the limit of %d", s.task.Name, n, e.Type, task.MaxChoices)
		}
	}
	return nil
}

// ownChoices returns the cell in which a fact has choices of its own, in place of its type's, or "".
func (s *Source) ownChoices(e benchmark.Entity) string {
	if s.task.ChoicesFrom != benchmark.AnswerColumn {
		return ""
	}
	return e.Extra[benchmark.ChoicesColumn]
}

func (q Question) choices() []string {
	if own := q.source.ownChoices(q.Entity); own != "" {
		return benchmark.Items(own)
	}
	if q.source.choices != nil {
		return q.source.choices[q.Entity.Type]
	}
	filled := q.fill(q.source.task.Choices)
	if len(filled) == 1 { // A column that holds lists.
		return benchmark.Items(filled[0])
	}
	return filled
}

// RightAnswers returns the task's answer, or each item of it if it is a list. It is empty for the entity or its label.
// Where there are choices, it has only those that are right, spelt as the choices are.
func (q Question) RightAnswers() (right []string) {
	answer := strings.Join(q.fill(q.source.task.Answer), "")
	if answer == "" {
		return nil
	}
	if q.source.task.Ask != task.Choose {
		return benchmark.Items(answer)
	}
	choices := q.choices()
	for _, item := range benchmark.Items(answer) {
		i := slices.Index(choices, item)
		if i < 0 {
			i = slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, item) })
		}
		if i >= 0 {
			right = append(right, choices[i])
		}
	}
	return right
}

// Answer is RightAnswers as it is stored.
func (q Question) Answer() string { return benchmark.Cell(q.RightAnswers()) }

// longest returns "" for no texts.
func longest(texts []string) string {
	return slices.MaxFunc(append([]string{""}, texts...), func(a, b string) int { return len(a) - len(b) })
}
