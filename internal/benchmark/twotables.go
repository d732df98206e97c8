package benchmark

import (
	"fmt"

	"caravan/internal/benchmark/table"
)

func (l *loader) readTwoTables() error {
	entities, err := l.readNamed("entities", "type")
	if err != nil {
		return err
	}
	if entities == nil {
		return fmt.Errorf("%s has no entities.csv, .tsv or .xlsx, and is not in the layout of CAMeL-2, CAMeL, Camellia, WorldCuisines or BEAR", l.dir)
	}
	culture := ""
	if err := entities.Require("culture"); err != nil {
		if entities.Require(AnswerColumn) != nil {
			return err
		}
		culture = everyone
		l.notef("%s has no culture column, so its facts are all in one group, %s", entities.Path, everyone)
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
		if err := l.take(l.addEntity(row, row.Get("type"), culture, l.Languages, "type")); err != nil {
			return err
		}
	}
	if contexts == nil {
		l.notef("%s has no contexts.csv, .tsv or .xlsx", l.dir)
		return nil
	}
	for _, row := range contexts.Rows {
		if err := l.take(l.addContext(row, row.Get("task"), row.Get("type"), l.Languages, "task", "type")); err != nil {
			return err
		}
	}
	return nil
}

// readNamed reads the one table in the folder with this name and any extension. It returns nil if there is none.
func (l *loader) readNamed(name string, required ...string) (*table.Table, error) {
	path, err := table.Find(l.dir, name)
	if err != nil || path == "" {
		return nil, err
	}
	return l.readTable(path, required...)
}
