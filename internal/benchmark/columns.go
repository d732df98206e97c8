package benchmark

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	tags "golang.org/x/text/language"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
)

var languageCode = regexp.MustCompile(`^[a-z]{2,3}([-_][a-z0-9]+)*$`)

// chooseLanguages takes the columns that --languages names, or else finds them. They go in order, with English last.
// contexts is nil for a benchmark that has no such table.
func (l *loader) chooseLanguages(entities, contexts *table.Table) (err error) {
	var chosen []string
	for _, code := range l.options.Languages {
		chosen = append(chosen, strings.ToLower(code))
	}
	hint := ""
	if len(chosen) == 0 {
		hint = "; if it is not one of the languages, name those with --languages"
		if chosen, err = l.findLanguages(entities, contexts); err != nil {
			return err
		}
	}
	slices.Sort(chosen)
	for i, column := range chosen {
		if table.Index(chosen[:i], column) >= 0 {
			return fmt.Errorf("--languages names the column %q twice", column)
		}
	}
	if i := slices.Index(chosen, English); i >= 0 {
		chosen = append(slices.Delete(chosen, i, i+1), English)
	}
	l.Languages, l.incomplete = chosen, make([][]string, len(chosen))
	for _, t := range []*table.Table{entities, cmp.Or(contexts, entities)} {
		if err := t.Require(chosen...); err != nil {
			return fmt.Errorf("%w%s", err, hint)
		}
	}
	return nil
}

// findLanguages takes the columns of both tables that are named by a language code and have masks.
// The name alone does not do: id is Indonesian, no Norwegian, and most words of three letters are codes.
// With no contexts to go by, it takes those that are named for a known language and hold words.
func (l *loader) findLanguages(entities, contexts *table.Table) (chosen []string, err error) {
	hasTable := contexts != nil
	if !hasTable {
		contexts = &table.Table{}
	}
	hasContexts := len(contexts.Rows) > 0
	var doubtful []string
	for _, column := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(entities.Columns, contexts.Columns)))) {
		if _, err := tags.Parse(column); err != nil || !languageCode.MatchString(column) || column == "url" {
			continue
		}
		inBoth := entities.Require(column) == nil && contexts.Require(column) == nil
		masked := anyCell(contexts, column, func(cell string) bool { return strings.Contains(cell, Mask) })
		worded := anyCell(entities, column, func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) })
		looksLikeOne := worded && language.Name(column) != column
		// A column id or no usually holds codes such as 7 or Q42. Masks say otherwise or, with no contexts, names do.
		identifiesRows := (column == "id" || column == "no") && (hasContexts || !anyCell(entities, column, isName))
		switch {
		case inBoth && masked:
			chosen = append(chosen, column)
		case !masked && identifiesRows:
		case inBoth && !hasContexts, !hasTable && looksLikeOne:
			chosen = append(chosen, column)
		case masked, looksLikeOne:
			doubtful = append(doubtful, column)
		}
	}
	paper := []string{"ar", English}
	switch {
	case slices.Contains(chosen, paper[0]) && slices.Contains(chosen, paper[1]):
		// Such a folder has always loaded as these two. A third language would change every id.
		for _, column := range chosen {
			if !slices.Contains(paper, column) {
				doubtful = append(doubtful, column)
			}
		}
		chosen = paper
	case len(chosen) > 2 && !hasContexts:
		return nil, fmt.Errorf("%s: the columns %q could all be languages; name those that are with --languages", entities.Path, chosen)
	case len(chosen)+len(doubtful) == 0:
		return paper, nil
	case len(chosen) < 2:
		// More likely a pair that lacks a column or its masks, which is then the error, than a language alone.
		return append(chosen, doubtful...), nil
	}
	for _, column := range doubtful {
		l.doubtf("columns that look like a language, which are kept as extra columns", "%q: to load it as %s, give --languages %s,%[1]s",
			column, language.Name(column), strings.Join(chosen, ","))
	}
	return chosen, nil
}

func isName(cell string) bool { return cell != "" && !strings.ContainsFunc(cell, unicode.IsDigit) }

func anyCell(t *table.Table, column string, is func(string) bool) bool {
	return slices.ContainsFunc(t.Rows, func(row table.Row) bool { return is(row.Get(column)) })
}
