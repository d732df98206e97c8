package benchmark

import (
	"slices"
	"strings"
)

// What makes an entity a fact.
const (
	// AnswerColumn holds a fact's right answer, or a list of them.
	AnswerColumn = "answer"
	// ChoicesColumn may hold a list of the answers that a fact chooses among. Without one, those are all the answers of its type.
	ChoicesColumn = "choices"
	// Statements is the kind of context that states a fact. It has a Mask for the entity, and a ChoiceMark.
	Statements = "facts"
	// ChoiceMark stands for the answer in a statement.
	ChoiceMark = "[CHOICE]"

	// everyone is the culture of facts that are in no groups.
	everyone = "All"
)

// Choices returns the distinct items of some cells, in order. Of several that differ only in case, it keeps one.
func Choices(cells []string) (choices []string) {
	for _, cell := range cells {
		if cell != "" && !IsBadList(cell) {
			choices = append(choices, Items(cell)...)
		}
	}
	slices.Sort(choices)
	choices = slices.Compact(choices)
	slices.SortStableFunc(choices, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return slices.CompactFunc(choices, strings.EqualFold)
}
