package benchmark

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"caravan/internal/benchmark/table"
)

func (l *loader) readTwoTables() error {
	entities, err := l.readNamed("entities", "type", "culture")
	if err != nil {
		return err
	}
	contexts, err := l.readNamed("contexts", "task", "type")
	if err != nil {
		return err
	}
	if err := l.chooseLanguages(entities, contexts); err != nil {
		return err
	}
	if entities.Require("country") != nil {
		l.notef("%s has no country column: every country is empty", entities.Path)
	}
	for _, row := range entities.Rows {
		if err := l.refuse(l.addEntity(row, row.Get("type"), l.Languages, "type")); err != nil {
			return err
		}
	}
	for _, row := range contexts.Rows {
		if err := l.refuse(l.addContext(row, row.Get("task"), row.Get("type"), l.Languages, "task", "type")); err != nil {
			return err
		}
	}
	return nil
}

// readNamed reads the one table in the folder with this name and any extension.
func (l *loader) readNamed(name string, required ...string) (*table.Table, error) {
	path, err := table.Find(l.dir, name)
	if err != nil {
		return nil, err
	}
	if path == "" {
		return nil, fmt.Errorf("%s has no %s.csv, .tsv or .xlsx, and is not in the CAMeL-2 layout", l.dir, name)
	}
	return l.readTable(path, required...)
}

var languageCode = regexp.MustCompile(`^[a-z]{2,3}([-_][a-z0-9]+)*$`)

// chooseLanguages takes the columns that are named by language codes, with English last.
func (l *loader) chooseLanguages(entities, contexts *table.Table) error {
	var chosen []string
	for _, code := range l.options.Languages {
		chosen = append(chosen, strings.ToLower(code))
	}
	if len(chosen) == 0 {
		var both, either []string
		for _, column := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(entities.Columns, contexts.Columns)))) {
			if _, err := language.Parse(column); err != nil || !languageCode.MatchString(column) || column == "url" {
				continue
			}
			either = append(either, column)
			if entities.Require(column) == nil && contexts.Require(column) == nil {
				both = append(both, column)
			}
		}
		switch {
		case len(both) == 2:
			chosen = both
		case len(either) == 2:
			chosen = either
		case len(both) < 2 || (slices.Contains(both, "ar") && slices.Contains(both, English)):
			chosen = []string{"ar", English}
		default:
			return fmt.Errorf("%s: the columns %q could all be languages; name two with --languages", entities.Path, both)
		}
	}
	if len(chosen) != 2 || chosen[0] == chosen[1] {
		return fmt.Errorf("--languages takes two column names, not %q", chosen)
	}
	slices.Sort(chosen)
	if chosen[0] == English {
		slices.Reverse(chosen)
	}
	l.Languages = [2]string(chosen)
	if err := entities.Require(chosen...); err != nil {
		return err
	}
	return contexts.Require(chosen...)
}
