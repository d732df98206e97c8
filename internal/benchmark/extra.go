package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark/table"
)

// extra returns a row's cells under the columns that are not among the known ones, or nil.
func extra(row table.Row, known []string) (cells map[string]string) {
	for column := range row.All() {
		if table.Index(known, column) >= 0 || row.Get(column) == "" {
			continue
		}
		if cells == nil {
			cells = map[string]string{}
		}
		cells[table.Key(column)] = row.Get(column)
	}
	return cells
}

// flatten returns each column and its cell, in order of column.
func flatten(extra map[string]string) (parts []string) {
	for _, column := range slices.Sorted(maps.Keys(extra)) {
		parts = append(parts, column, extra[column])
	}
	return parts
}

func (b *Benchmark) digestExtras() string {
	var parts []string
	add := func(id string, extra map[string]string) {
		if len(extra) > 0 {
			parts = append(parts, id, digest.Of(flatten(extra)...))
		}
	}
	for _, e := range b.Entities {
		add(e.ID, e.Extra)
	}
	for _, c := range b.Contexts {
		add(c.ID, c.Extra)
	}
	if parts == nil {
		return ""
	}
	return digest.Short(parts...)
}

// ExtraColumns returns one cell of each, by column.
func (b *Benchmark) ExtraColumns() (entities, contexts map[string]string) {
	entities, contexts = map[string]string{}, map[string]string{}
	for _, e := range b.Entities {
		maps.Copy(entities, e.Extra)
	}
	for _, c := range b.Contexts {
		maps.Copy(contexts, c.Extra)
	}
	return entities, contexts
}

func (l *loader) noteExtras() {
	entities, contexts := l.ExtraColumns()
	note := func(of string, columns map[string]string) {
		if len(columns) > 0 {
			l.notef("kept as extra columns of the %s: %s", of, strings.Join(slices.Sorted(maps.Keys(columns)), ", "))
		}
	}
	note("entities", entities)
	note("contexts", contexts)
	for _, column := range slices.Sorted(maps.Keys(entities)) {
		if lang, ok := strings.CutPrefix(column, aliasesPrefix); (ok || column == "aliases") && table.Index(l.Languages, lang) < 0 {
			l.doubtf("columns that are not read as aliases, since their name has none of the languages", "%q, which could be %s", column, aliasesPrefix+l.Languages[len(l.Languages)-1])
		}
	}
}

// Columns returns those of the entities that an analysis can go by, in order of name.
func (b *Benchmark) Columns() []string {
	columns := map[string]bool{}
	for _, e := range b.Entities {
		columns["country"], columns["source"] = columns["country"] || e.Country != "", columns["source"] || e.Source != ""
		for column := range e.Extra {
			columns[column] = !strings.HasPrefix(column, aliasesPrefix)
		}
	}
	maps.DeleteFunc(columns, func(_ string, isUsable bool) bool { return !isUsable })
	return slices.Sorted(maps.Keys(columns))
}

// ColumnName returns the name under which a column is stored, however its header is written.
func ColumnName(header string) string { return table.Key(strings.ToLower(strings.TrimSpace(header))) }

const maxFactors = 8

// takenFactors are the names that the analyses have for their own factors and rows.
var takenFactors = []string{"frequency", "polysemy", "overlap", "tokens", "words", "remainder", "nothing", "all"}

func (l *loader) chooseFactors() error {
	if len(l.options.Factors) > maxFactors {
		return fmt.Errorf("--factors names %d columns, more than the limit of %d", len(l.options.Factors), maxFactors)
	}
	for _, given := range l.options.Factors {
		switch name, columns := ColumnName(given), l.Columns(); {
		case !slices.Contains(columns, name):
			return fmt.Errorf("--factors names %q, which is not a column of the entities. Those are: %s", given, listed(columns))
		case slices.Contains(takenFactors, name):
			return fmt.Errorf("--factors names %q, which the analyses have for something else; give the column another name", given)
		default:
			l.Factors = append(l.Factors, name)
		}
	}
	slices.Sort(l.Factors)
	l.Factors = slices.Compact(l.Factors)
	return nil
}
