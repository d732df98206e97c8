package language

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// MentionTerms says how to count the mentions of a thing that has several names, with a matcher that counts only single texts.
// Occurrences that overlap are one mention. In any text, the number of mentions is the sum of each term's occurrences times its weight.
//
// This is inclusion and exclusion. Occurrences that all overlap each other cover one name, or two names joined by the part that they share,
// so those are the only terms. Each gets the weight that makes the sum right for the term itself, given the shorter ones in it.
// For "York" and "New York" that is York: 1. For "Soto Betawi" and "Betawi soup" it is 1 for each, and -1 for "Soto Betawi soup".
func (f *Form) MentionTerms(names []string, least Standing) map[string]int32 {
	written := map[string]string{} // By its form, in which several names may be one.
	for _, name := range slices.Backward(names) {
		if inForm := f.Name(name); inForm != "" {
			written[inForm] = name
		}
	}
	names = slices.Sorted(maps.Keys(written))
	terms := slices.Clone(names)
	for _, first := range names {
		for _, second := range names {
			terms = append(terms, f.joins(first, second, least)...)
		}
	}
	slices.SortFunc(terms, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(a, b)) })
	weights := map[string]int32{}
	for _, term := range slices.Compact(terms) {
		weight, text := int32(1), Text{String: term, form: f}
		for shorter, its := range weights {
			for range text.Occurrences(shorter, least, 0) {
				weight -= its
			}
		}
		if weight != 0 {
			weights[term] = weight
		}
	}
	asWritten := map[string]int32{}
	for term, weight := range weights {
		asWritten[cmp.Or(written[term], term)] = weight
	}
	return asWritten
}

// joins returns each text that starts with one name and ends with another, where the two overlap and both have at least a standing.
func (f *Form) joins(first, second string, least Standing) (joined []string) {
	for start := max(1, len(first)-len(second)+1); start < len(first); start++ {
		if !utf8.RuneStart(first[start]) || !strings.HasPrefix(second, first[start:]) {
			continue
		}
		text := first[:start] + second
		if f.Rules.Judge(text, 0, len(first)) >= least && f.Rules.Judge(text, start, len(text)) >= least {
			joined = append(joined, text)
		}
	}
	return joined
}
