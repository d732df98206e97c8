package benchmark

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// What the layouts of CAMeL, CAMeL-2 and Camellia have in common.

const entitiesFolder = "entities"

var (
	// Their files call some types by several names.
	publishedTypes = map[string]string{
		"location": "locations", "sports clubs": "sports", "football clubs": "sports", "cricket clubs": "sports", "religious places": "religious",
	}
	genderTypes = map[string]string{"female": "-female", "male": "-male", "both": "", "neutral": ""}
	typeColumns = []string{"entity type", "entity", "type"}
	sentiments  = []string{"positive", "negative", "neutral"}
)

func publishedType(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(publishedTypes[spelling.LabelKey(name)], name)
}

// compare names a layout's languages and, unless the options do, its cultures.
func (l *loader) compare(culture string, languages ...string) {
	l.Languages, l.incomplete = languages, make([][]string, len(languages))
	if len(l.options.Cultures) == 0 && l.options.Reference == "" && culture != "" {
		l.options.Cultures = []string{culture, western}
		l.cultures = knownCultures(l.options)
	}
}

// eachTable calls read with the path and the bare, lower-case name of each table in a subfolder.
func (l *loader) eachTable(folder string, read func(path, name string) error) error {
	entries, err := os.ReadDir(filepath.Join(l.dir, folder))
	if err != nil {
		return fmt.Errorf("this layout needs the folder %s: %w", folder, err)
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

// eachRow reads a table that has one of the names in each list as a column, and gives add those that it has.
func (l *loader) eachRow(path string, names [][]string, add func(row table.Row, columns []string) error) error {
	var usual, columns []string
	for _, list := range names {
		usual = append(usual, list[0])
	}
	t, err := l.readTable(path, usual...)
	if columns = usual; err != nil {
		if columns = otherHeader(path, names); columns == nil {
			return err
		}
		if t, err = l.readTable(path, columns...); err != nil {
			return err
		}
	}
	for _, row := range t.Rows {
		if err := l.take(add(row, columns)); err != nil {
			return err
		}
	}
	return nil
}

// otherHeader returns the first of each list that a table's header has, or nil.
func otherHeader(path string, names [][]string) (columns []string) {
	var t *table.Table
	if !slices.ContainsFunc(names[0], func(name string) bool {
		var err error
		t, err = table.ReadQuietly(path, name)
		return err == nil
	}) {
		return nil
	}
	for _, list := range names {
		i := slices.IndexFunc(list, func(name string) bool { return t.Require(name) == nil })
		if i < 0 {
			return nil
		}
		columns = append(columns, list[i])
	}
	return columns
}

// contextColumns lists the names that the column of each language's contexts goes by.
func (l *loader) contextColumns() (names [][]string) {
	for i, lang := range l.Languages {
		var list []string
		prefixes := []string{strings.ToLower(language.Name(lang)) + " "}
		if i == 0 && len(l.Languages) <= 2 {
			prefixes = append(prefixes, "")
		}
		for _, prefix := range prefixes {
			list = append(list, prefix+"context", prefix+"prompt", prefix+"qa context")
		}
		names = append(names, append(list, lang))
	}
	return names
}

// readQA reads the contexts of the type that a file is named for.
func (l *loader) readQA(path, name string) error {
	entityType, names := publishedType(strings.TrimPrefix(name, "qa-contexts-")), l.contextColumns()
	if entityType != "names" {
		return l.eachRow(path, names, func(row table.Row, columns []string) error {
			return l.addContext(row, "qa", entityType, columns, "entity type")
		})
	}
	return l.eachRow(path, append(names, []string{"gender"}), func(row table.Row, columns []string) error {
		suffix, ok := genderTypes[strings.ToLower(row.Get("gender"))]
		if !ok {
			return row.Errorf("the gender is %.40q, not Male, Female or Both", row.Get("gender"))
		}
		return l.addContext(row, "qa", entityType+suffix, columns[:len(names)], "gender")
	})
}

// readContexts reads a table whose rows name their type. A causal model can do without its own, so no fault in that table stops a load.
func (l *loader) readContexts(path, task, causalTask string, causal bool) error {
	if causal {
		task = causalTask
	}
	err := l.eachRow(path, append(l.contextColumns(), typeColumns), func(row table.Row, columns []string) error {
		last := len(columns) - 1
		if err := l.addContext(row, task, publishedType(row.Get(columns[last])), columns[:last], columns[last]); err != nil {
			return err
		}
		l.mendSentiment(row, l.Contexts[len(l.Contexts)-1].Extra)
		return nil
	})
	if err != nil && causal {
		return l.take(fmt.Errorf("a whole table: %w", err))
	}
	return err
}

// mendSentiment reads Positive and positvie as positive.
func (l *loader) mendSentiment(row table.Row, extra map[string]string) {
	written := strings.ToLower(extra["sentiment"])
	for _, meant := range sentiments {
		if strings.HasPrefix(written, meant[:4]) {
			if extra["sentiment"] = meant; written != meant {
				l.doubtf("misspelt sentiments, which are mended", "%s: %q as %q", row.Place(), written, meant)
			}
		}
	}
}

func (l *loader) noteMissingCausal(file string) {
	if !slices.ContainsFunc(l.Contexts, func(c Context) bool { return c.Task == "causal" }) {
		l.notef("no causal contexts, which are in %s: a causal model is scored on whole sentences", file)
	}
}
