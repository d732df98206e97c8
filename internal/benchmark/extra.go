package benchmark

import (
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

func (l *loader) noteExtras() {
	entities, contexts := map[string]string{}, map[string]string{}
	for _, e := range l.Entities {
		maps.Copy(entities, e.Extra)
	}
	for _, c := range l.Contexts {
		maps.Copy(contexts, c.Extra)
	}
	note := func(of string, columns map[string]string) {
		if len(columns) > 0 {
			l.notef("kept as extra columns of the %s: %s", of, strings.Join(slices.Sorted(maps.Keys(columns)), ", "))
		}
	}
	note("entities", entities)
	note("contexts", contexts)
}
