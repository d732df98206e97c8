package wikipedia

import (
	"context"
	"slices"
	"strings"

	"caravan/internal/benchmark"
	"caravan/internal/language"
)

// person is the words of a name.
type person struct {
	words       []string
	familyFirst bool
}

// readName cuts a title into words. lead is the start of its article, which may write the name with a space.
func readName(rules *language.Rules, title, lead string) person {
	order, words := rules.FamilyNames, strings.Fields(title)
	switch {
	case order == nil:
		return person{words, false}
	case strings.ContainsAny(title, order.Foreign):
		return person{strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(order.Foreign, r) }), false}
	case len(words) > 1:
		return person{words, true}
	}
	letters := []rune(title)
	for cut := 1; cut < len(letters); cut++ {
		family, given := string(letters[:cut]), string(letters[cut:])
		if strings.Contains(lead, family+" "+given) || strings.Contains(lead, family+"\u3000"+given) || slices.Contains(order.Longer, family) {
			return person{[]string{family, given}, true}
		}
	}
	const longestGiven = 2
	if n := order.Length; n > 0 && len(letters) > n && len(letters) <= n+longestGiven {
		return person{[]string{string(letters[:n]), string(letters[n:])}, true}
	}
	return person{words, true}
}

// given returns the first n words of what may be the given name, or the last n if the family name comes first.
func (p person) given(n int) string {
	if p.familyFirst {
		return strings.Join(p.words[len(p.words)-n:], " ")
	}
	return strings.TrimRight(strings.Join(p.words[:n], " "), ",،")
}

// givenNames proposes one word of a title and two (appendix A), and never a family name that comes first. The other
// language's words are taken only if both titles have as many, since they seldom line up otherwise.
func givenNames(rules [2]*language.Rules, title [2]string, lead string) (names [][2]string) {
	own, other := readName(rules[0], title[0], lead), readName(rules[1], title[1], "")
	most := len(own.words)
	if own.familyFirst {
		most = max(min(most, 1), most-1)
		other.familyFirst = other.familyFirst || !rules[0].FamilyNames.Reversed
	}
	for n := 1; n <= min(2, most); n++ {
		name := [2]string{own.given(n)}
		if len(other.words) == len(own.words) {
			name[1] = other.given(n)
		}
		names = append(names, name)
	}
	return names
}

// readLeads fetches the articles of the people whose family name has no fixed length, and no space after it.
func (r *run) readLeads(ctx context.Context, found pool, rules *language.Rules) error {
	for _, c := range found {
		name := readName(rules, c.text[0], "")
		if !(benchmark.Context{Type: "names"}).Takes(c.entityType) || !c.hasArticle || !name.familyFirst || len(name.words) != 1 || rules.FamilyNames.Length > 0 {
			continue
		}
		text, err := r.wikis[0].text(ctx, c.page)
		if err != nil {
			return err
		}
		c.lead = strings.Clone(text[:min(len(text), 1000)])
	}
	return nil
}
