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
	s.choices = map[string][]string{}
	for _, e := range s.benchmark.Entities {
		if cell := column.value(Question{Entity: e}); cell != "" && e.Culture != benchmark.Foreign && !benchmark.IsBadList(cell) {
			s.choices[e.Type] = append(s.choices[e.Type], benchmark.Items(cell)...)
		}
	}
	for entityType, values := range s.choices {
		slices.SortFunc(values, func(a, b string) int {
			return strings.Compare(strings.ToLower(a)+" \x00"+a, strings.ToLower(b)+" \x00"+b)
		})
		s.choices[entityType] = slices.CompactFunc(values, strings.EqualFold)
		if n := len(s.choices[entityType]); n > task.MaxChoices {
			return fmt.Errorf("the task %s would have %d choices for %s, more than the limit of %d", s.task.Name, n, entityType, task.MaxChoices)
		}
	}
	return nil
}

func (q Question) choices() []string {
	if q.source.choices != nil {
		return q.source.choices[q.Entity.Type]
	}
	return q.fill(q.source.task.Choices)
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
