package benchmark

import (
	"slices"
	"strings"

	"caravan/internal/benchmark/table"
)

const camel2Article = "wikipedia text"

// keptAsPublished is the spellings of the release that cleaning would change. That would give the
// benchmark another version, for which every stored English count would have to be made again.
var keptAsPublished = []string{"\u200cHlara", "Al\u2011Kawthari"}

// readCamel2 reads the layout of CAMeL-2.
func (l *loader) readCamel2() error {
	l.compare("", "ar", English)
	l.calledFor = arab
	if err := l.eachTable(entitiesFolder, l.readCamel2Entities); err != nil {
		return err
	}
	if err := l.eachTable("qa-contexts", l.readQA); err != nil {
		return err
	}
	err := l.eachTable("cultural-contexts", func(path, name string) error {
		return l.readContexts(path, "cultural", "causal", strings.Contains(name, "causal"))
	})
	l.noteMissingCausal("cultural-contexts/camelco-contexts-causal-lm.xlsx")
	return err
}

func (l *loader) readCamel2Entities(path, name string) error {
	return l.eachRow(path, [][]string{{"arabic entity"}, {"english entity"}, {"culture"}}, func(row table.Row, columns []string) error {
		err := l.addEntity(row, publishedType(name), "", columns[:2])
		if english := row.Prose(columns[1]); err == nil && slices.Contains(keptAsPublished, english) {
			l.Entities[len(l.Entities)-1].Text[1] = english
		}
		return err
	})
}
