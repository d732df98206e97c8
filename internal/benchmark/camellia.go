package benchmark

import (
	"cmp"
	"fmt"
	"strings"

	"caravan/internal/benchmark/table"
)

const camelliaWestern = entitiesFolder + "/western"

// camelliaCulture is one of Camellia's benchmarks.
type camelliaCulture struct {
	name      string
	languages []string
	sport     string // That of the Western clubs that it is compared with.
}

var camelliaCultures = []camelliaCulture{
	{"Chinese", []string{"zh", English}, "football"},
	{"Indian", []string{"gu", "hi", "ml", "mr", English}, "cricket"},
	{"Japanese", []string{"ja", English}, "football"},
	{"Korean", []string{"ko", English}, "football"},
	{"Pakistani", []string{"ur", English}, "cricket"},
	{"Vietnamese", []string{"vi", English}, "football"},
}

// camelliaLanguages is all that the Western tables have a column for.
var camelliaLanguages = []string{"zh", "gu", "hi", "ml", "mr", "ja", "ko", "ur", "vi", "fil", English}

// camelliaParts starts each benchmark's name with the given one. A name that ends with a culture chooses that one alone.
func camelliaParts(name string) (all []part) {
	for _, c := range camelliaCultures {
		suffix := "-" + strings.ToLower(c.name)
		if strings.HasSuffix(name, suffix) {
			return []part{{name, c.read}}
		}
		all = append(all, part{cmp.Or(name, "camellia") + suffix, c.read})
	}
	return all
}

func (c camelliaCulture) read(l *loader) error {
	if len(l.options.Cultures) > 0 || l.options.Reference != "" {
		return fmt.Errorf("%s is in Camellia's layout, which names its own cultures", l.dir)
	}
	l.compare(c.name, c.languages...)
	l.typeWords = map[string]string{"sports": "sports club"}
	folder := strings.ToLower(c.name)
	err := l.eachTable(camelliaWestern, func(path, name string) error {
		if strings.HasSuffix(name, "-clubs") && !strings.HasPrefix(name, c.sport) {
			return nil
		}
		return c.readEntities(l, path, name, western, nil)
	})
	if err != nil {
		return err
	}
	shared := map[[2]string]bool{}
	for _, e := range l.Entities {
		for _, text := range e.Text {
			shared[[2]string{e.Type, text}] = text != ""
		}
	}
	if err := l.eachTable(entitiesFolder+"/"+folder, func(path, name string) error { return c.readEntities(l, path, name, c.name, shared) }); err != nil {
		return err
	}
	if err := l.eachTable("contexts/camellia-qa/"+folder, l.readQA); err != nil {
		return err
	}
	for _, kind := range [][3]string{{"grounded", "cultural", "causal"}, {"neutral", "neutral", "neutral-causal"}} {
		for _, models := range []string{"masked-lms", "causal-lms"} {
			err := l.eachTable("contexts/camellia-"+kind[0]+"/"+models, func(path, name string) error {
				// One file says pakistan.
				if !strings.Contains(name, "-"+strings.TrimSuffix(folder, "i")) {
					return nil
				}
				return l.readContexts(path, kind[1], kind[2], models == "causal-lms")
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// readEntities reads a table with a column a language, or with an entity and its translation. shared is the Western tables' types and spellings.
func (c camelliaCulture) readEntities(l *loader, path, name, culture string, shared map[[2]string]bool) error {
	var names [][]string
	for _, lang := range c.languages {
		names = append(names, []string{lang})
	}
	if culture != western && len(names) == 2 {
		names = [][]string{{"entity", c.languages[0]}, {"translation", English}}
	}
	return l.eachRow(path, names, func(row table.Row, columns []string) error {
		for _, text := range row.Cells(columns...) {
			if strings.EqualFold(row.Get("culture"), western) && shared[[2]string{publishedType(name), text}] {
				return row.Errorf("%.40q is in %s too", text, camelliaWestern)
			}
		}
		return l.addEntity(row, publishedType(name), culture, columns, camelliaLanguages...)
	})
}
