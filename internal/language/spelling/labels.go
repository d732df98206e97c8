package spelling

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LabelKey is the same for labels that differ only in case, in the width of their letters, or in what parts their words.
func LabelKey(label string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(label)), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
	return cmp.Or(strings.Join(words, " "), label)
}

// Labels counts the ways in which the labels of a column are written.
type Labels map[string]int

// Usual maps each label to the one form for all with its key: a plain one if there is any, and then the commonest.
func (l Labels) Usual() map[string]string {
	oddness := func(label string) int {
		if label == strings.TrimFunc(norm.NFKC.String(label), unicode.IsPunct) {
			return 0
		}
		return 1
	}
	best := map[string]string{}
	for label := range l {
		key := LabelKey(label)
		rival, found := best[key]
		if !found || cmp.Or(oddness(label)-oddness(rival), l[rival]-l[label], cmp.Compare(rival, label)) < 0 {
			best[key] = label
		}
	}
	usual := map[string]string{}
	for label := range l {
		usual[label] = best[LabelKey(label)]
	}
	return usual
}
