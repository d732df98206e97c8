package counting

import (
	"maps"
	"slices"

	"caravan/clickhouse"
	"caravan/internal/language"
)

// withAliases returns all that a job must look for, to count some spellings and also their mentions by any alias under a rule.
// The terms say how the latter are added up.
func withAliases(spellings []string, aliased []clickhouse.Aliased, form *language.Form, rule string) (sought []string, terms []clickhouse.AliasTerm) {
	sought = slices.Clone(spellings)
	for _, a := range aliased {
		weights := form.MentionTerms(append([]string{a.Text}, a.Aliases...), language.StandingOf(rule))
		for _, term := range slices.Sorted(maps.Keys(weights)) {
			_, isName := slices.BinarySearch(spellings, term)
			sought = append(sought, term)
			terms = append(terms, clickhouse.AliasTerm{Checksum: a.Checksum, Text: a.Text, Term: term, Weight: weights[term], IsName: isName})
		}
	}
	slices.Sort(sought)
	return slices.Compact(sought), terms
}
