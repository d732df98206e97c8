package wikipedia

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// candidate is a possible entity, for people to label.
type candidate struct {
	entityType string
	text       [2]string
	countries  map[string]bool
	page       page
	lead       string // The start of its text, if it takes that to find the given name.
	hasArticle bool   // The page is about this entity, and not only where it was found.
}

var trailingParenthesis = regexp.MustCompile(`\s*[(（][^()（）]*[)）]$`)

// bare drops what tells an article from its namesakes: "Mandi (food)" is Mandi.
func bare(title string) string {
	return spelling.Clean(cmp.Or(trailingParenthesis.ReplaceAllString(title, ""), title))
}

// pool merges an article that is listed several times for a type.
type pool map[[2]string]*candidate

func (p pool) add(s search, listedAs string, found page) {
	c := &candidate{entityType: s.entityType, text: [2]string{bare(listedAs)}, page: found, countries: map[string]bool{}}
	if !found.section {
		listedAs, c.text, c.hasArticle = found.Title, [2]string{bare(found.Title), bare(found.translation())}, true
	}
	key := [2]string{s.entityType, listedAs}
	p[key] = cmp.Or(p[key], c)
	p[key].countries[s.country] = true
}

// candidates returns the articles in order, with those about people turned into first names.
func (p pool) candidates(rules [2]*language.Rules) (all []*candidate) {
	names, votes := pool{}, map[*candidate]map[string]int{}
	for _, key := range slices.SortedFunc(maps.Keys(p), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		article := p[key]
		if !(benchmark.Context{Type: "names"}).Takes(article.entityType) {
			all = append(all, article)
			continue
		}
		for _, text := range givenNames(rules, article.text, article.lead) {
			key := [2]string{article.entityType, text[0]}
			if names[key] == nil {
				names[key] = &candidate{entityType: article.entityType, text: [2]string{text[0]}, page: article.page, countries: map[string]bool{}}
				all, votes[names[key]] = append(all, names[key]), map[string]int{}
			}
			name := names[key]
			maps.Copy(name.countries, article.countries)
			if text[1] != "" {
				if votes[name][text[1]]++; votes[name][text[1]] > votes[name][name.text[1]] {
					name.text[1] = text[1]
				}
			}
		}
	}
	return all
}
