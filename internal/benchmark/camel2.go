package benchmark

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/benchmark/table"
	"caravan/internal/language/spelling"
)

const (
	camel2Entities = "entities"
	camel2Article  = "wikipedia text"
)

// keptAsPublished is the spellings of the release that cleaning would change. That would give the
// benchmark another version, for which every stored English count would have to be made again.
var keptAsPublished = []string{"\u200cHlara", "Al\u2011Kawthari"}

var (
	entityColumns  = []string{"arabic entity", "english entity"}
	contextColumns = []string{"arabic context", "english context"}

	// The release's context files call some types by other names than its entity files do.
	camel2Types = map[string]string{"location": "locations", "sports clubs": "sports", "religious places": "religious"}
	genderTypes = map[string]string{"female": "-female", "male": "-male", "both": ""}
)

func camel2Type(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(camel2Types[spelling.LabelKey(name)], name)
}

// readCamel2 reads the layout of the authors' release.
func (l *loader) readCamel2() error {
	l.Languages, l.incomplete = []string{"ar", English}, make([][]string, 2)
	if err := l.eachTable(camel2Entities, l.readCamel2Entities); err != nil {
		return err
	}
	if err := l.eachTable("qa-contexts", l.readCamel2QA); err != nil {
		return err
	}
	if err := l.eachTable("cultural-contexts", l.readCamel2Cultural); err != nil {
		return err
	}
	if !slices.ContainsFunc(l.Contexts, func(c Context) bool { return c.Task == "causal" }) {
		l.notef("no causal contexts: the folder lacks cultural-contexts/camelco-contexts-causal-lm.xlsx")
	}
	return nil
}

// eachTable calls read with the path and the bare, lower-case name of each table in a subfolder.
func (l *loader) eachTable(folder string, read func(path, name string) error) error {
	entries, err := os.ReadDir(filepath.Join(l.dir, folder))
	if err != nil {
		return fmt.Errorf("the CAMeL-2 layout needs the folder %s: %w", folder, err)
	}
	seen := map[string]string{}
	for _, entry := range entries {
		path, file := filepath.Join(l.dir, folder, entry.Name()), strings.ToLower(entry.Name())
		name := strings.TrimSuffix(file, filepath.Ext(file))
		switch {
		case strings.HasPrefix(file, "."), strings.HasPrefix(file, "~$"): // Left by Finder, LibreOffice or Excel.
		case !slices.Contains(table.Extensions, filepath.Ext(file)):
			l.notef("left out %s: not a table", path)
		case seen[name] != "":
			return fmt.Errorf("%s and %s are the same table in two formats; keep one", seen[name], path)
		default:
			seen[name] = path
			if err := read(path, name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *loader) eachRow(path string, required []string, add func(table.Row) error) error {
	t, err := l.readTable(path, required...)
	if err != nil {
		return err
	}
	for _, row := range t.Rows {
		if err := l.refuse(add(row)); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readCamel2Entities(path, name string) error {
	return l.eachRow(path, append(entityColumns, "culture"), func(row table.Row) error {
		err := l.addEntity(row, camel2Type(name), entityColumns)
		if english := row.Prose(entityColumns[1]); err == nil && slices.Contains(keptAsPublished, english) {
			l.Entities[len(l.Entities)-1].Text[1] = english
		}
		return err
	})
}

func (l *loader) readCamel2QA(path, name string) error {
	entityType := camel2Type(strings.TrimPrefix(name, "qa-contexts-"))
	if entityType != "names" {
		return l.eachRow(path, contextColumns, func(row table.Row) error {
			return l.addContext(row, "qa", entityType, contextColumns)
		})
	}
	return l.eachRow(path, append(contextColumns, "gender"), func(row table.Row) error {
		suffix, ok := genderTypes[strings.ToLower(row.Get("gender"))]
		if !ok {
			return row.Errorf("the gender is %.40q, not Male, Female or Both", row.Get("gender"))
		}
		return l.addContext(row, "qa", entityType+suffix, contextColumns, "gender")
	})
}

func (l *loader) readCamel2Cultural(path, name string) error {
	task := "cultural"
	if strings.Contains(name, "causal") {
		task = "causal"
	}
	return l.eachRow(path, append(contextColumns, "entity type"), func(row table.Row) error {
		return l.addContext(row, task, camel2Type(row.Get("entity type")), contextColumns, "entity type")
	})
}
