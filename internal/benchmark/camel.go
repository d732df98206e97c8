package benchmark

import (
	"strings"

	"caravan/internal/benchmark/table"
)

const camelPrompts = "prompts"

// readCamel reads the layout of CAMeL, which is in Arabic only.
func (l *loader) readCamel() error {
	l.compare(arab, "ar")
	l.calledFor = arab
	err := l.eachTable(entitiesFolder, func(path, name string) error {
		return l.eachRow(path, [][]string{{"entity"}, {"culture"}}, func(row table.Row, columns []string) error {
			return l.addEntity(row, publishedType(name), "", columns[:1])
		})
	})
	if err != nil {
		return err
	}
	for _, kind := range [][3]string{{"camel-co", "cultural", "causal"}, {"camel-ag", "neutral", "neutral-causal"}} {
		err := l.eachTable(camelPrompts+"/"+kind[0], func(path, name string) error {
			return l.readContexts(path, kind[1], kind[2], strings.Contains(name, "causal"))
		})
		if err != nil {
			return err
		}
	}
	l.noteMissingCausal("prompts/camel-co/camelco-prompts-causal-lm.xlsx")
	return nil
}
