package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

func (l *loader) doubtf(kind, format string, args ...any) {
	l.doubts = append(l.doubts, table.Doubt{Kind: kind, Case: fmt.Sprintf(format, args...)})
}

func knownCultures(options Options) map[string]string {
	known := map[string]string{}
	for _, name := range slices.Concat([]string{arab, western, Foreign}, options.Cultures) {
		known[spelling.LabelKey(name)] = name
	}
	return known
}

// culture returns the one way in which the benchmark writes a culture, however this row does.
func (l *loader) culture(written string, row table.Row) string {
	key := spelling.LabelKey(written)
	if l.cultures[key] == "" {
		l.cultures[key] = written
	}
	name := l.cultures[key]
	if !strings.EqualFold(name, written) {
		l.doubtf("cultures written in another way, which are read as one", "%s: %q as %q", row.Place(), written, name)
	}
	if l.cultureRows[name] == "" {
		l.cultureRows[name] = row.Place()
	}
	return name
}

// unifyTypes makes one type of those that only look different, in entities and contexts alike.
func (l *loader) unifyTypes() {
	var types []*string // In step with rows.
	for i := range l.Entities {
		types = append(types, &l.Entities[i].Type)
	}
	for i := range l.Contexts {
		types = append(types, &l.Contexts[i].Type)
	}
	rows, written := slices.Concat(l.entityRows, l.contextRows), spelling.Labels{}
	for _, name := range types {
		written[*name]++
	}
	usual := written.Usual()
	for i, name := range types {
		if usual[*name] != *name {
			l.doubtf("types written in another way, which are read as one", "%s: %q as %q", rows[i].Place(), *name, usual[*name])
			*name = usual[*name]
		}
	}
	// These may be meant, so they stay apart.
	singular := func(name string) string { return strings.TrimSuffix(bareLetters(name), "S") }
	groups := groupBy(slices.Sorted(maps.Values(usual)), singular)
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		if len(groups[key]) > 1 {
			l.doubtf("types with nearly the same name, which are kept apart", "%q", groups[key])
		}
	}
}

// doubtCountries finds names with the same letters, or of which one is the other's initials.
// They stay apart, since a country is part of an entity's id.
func (l *loader) doubtCountries() {
	var countries []string
	for _, e := range l.Entities {
		if e.Country != "" {
			countries = append(countries, Items(e.Country)...)
		}
	}
	groups := groupBy(countries, bareLetters)
	for _, letters := range slices.Sorted(maps.Keys(groups)) {
		names := groups[letters]
		if initials := only(unicode.IsUpper, names[0]); initials != letters && len(initials) > 1 {
			names = slices.Concat(names, groups[initials])
		}
		if len(names) > 1 {
			l.doubtf("countries with more than one name", "%q", names)
		}
	}
}

// groupBy returns the distinct names under each key, in the order that they first come in.
func groupBy(names []string, key func(string) string) map[string][]string {
	groups, seen := map[string][]string{}, map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], groups[key(name)] = true, append(groups[key(name)], name)
		}
	}
	return groups
}

// bareLetters returns a name's letters and digits, in capitals and without accents.
func bareLetters(name string) string {
	return strings.ToUpper(only(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }, norm.NFKD.String(name)))
}

func only(keep func(rune) bool, text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !keep(r) }), "")
}
