// Package benchmark reads a folder of entities and contexts in one or more languages.
package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/language"
)

const (
	// Mask stands for the entity in a context.
	Mask = "[MASK]"
	// Foreign is the culture of entities that are counted but never probed.
	Foreign = "Foreign"
	// English is the language whose spellings a corpus in a third language is not matched against.
	English = "en"
)

// Benchmark is one version of a set of entities and contexts.
type Benchmark struct {
	Name      string
	Version   string    // A digest of all but the name, the extra columns and the factors.
	Extras    string    // A digest of every Extra, or "" if there is none.
	Languages []string  // The order of every Text, TypeWord and Article. English is last.
	Groups    []string  // The cultures that are set against the reference, by name.
	Reference string    // A culture, or "" if each group is set against all the others.
	Factors   []string  // The columns of the entities that a gap is divided among, beside the usual factors.
	Entities  []Entity  // In order of id.
	Contexts  []Context // In order of id.

	Rules language.Catalog // Those of the store that it was read from.
}

// Entity is a name, place or thing.
type Entity struct {
	ID, Type, Culture, Country, Source string

	Text     []string // All but one may be empty.
	TypeWord []string // What a QA prompt calls it, in English, when it asks about each Text.
	Article  []string // Text about it, for distant supervision. The store keeps it apart.

	Extra map[string]string // Its other cells that are not empty, by column in lower snake case.
}

// Context is a sentence with one Mask.
type Context struct {
	ID, Task, Type string
	Culture        string // The one that it calls for, if it names one.

	Text  []string
	Extra map[string]string // As an Entity's.
}

// Takes reports whether entities of a type go into the context. A context for
// "names" takes "names-female" and "names-male".
func (c Context) Takes(entityType string) bool {
	return entityType == c.Type || strings.HasPrefix(entityType, c.Type+"-")
}

// IsOfType is Takes for a type that a user has named, in any case.
func IsOfType(entityType, named string) bool {
	return Context{Type: strings.ToLower(named)}.Takes(strings.ToLower(entityType))
}

// Options says what a folder leaves open. All of it is optional.
type Options struct {
	Name      string   // Defaults to the folder's.
	Languages []string // The language columns.
	Cultures  []string // The only two cultures: that under study, then the reference.
	Reference string   // The culture that every other is set against.
	Factors   []string

	SkipBadRows bool // Rows that cannot be used are left out and listed, as they always are in a published layout.
}

// Checked is a benchmark, with notes that say what was left out, or what will take no part in probes, and why.
type Checked struct {
	*Benchmark
	Notes []string
}

// Load is LoadAll for a folder that holds one benchmark.
func Load(dir string, options Options) (b *Benchmark, notes []string, err error) {
	all, err := LoadAll(dir, options)
	if err != nil {
		return nil, nil, err
	}
	if len(all) > 1 {
		return nil, nil, fmt.Errorf("%s holds %d benchmarks; name one, such as %s", dir, len(all), all[0].Name)
	}
	return all[0].Benchmark, all[0].Notes, nil
}

// LoadAll reads and checks a folder with two tables, or in a published layout.
func LoadAll(dir string, options Options) (all []Checked, err error) {
	loaders, err := read(dir, options, func(err error) error { return err })
	for _, l := range loaders {
		l.identify()
		l.noteLeftOut()
		l.noteUnused()
		l.noteExtras()
		l.noteCultures()
		l.noteDoubts()
		all = append(all, Checked{&l.Benchmark, l.notes})
	}
	return all, err
}

// part is one of a folder's benchmarks.
type part struct {
	name string
	read func(*loader) error
}

// parts tells a folder's layout from the folders in it.
func parts(dir, folderName string, options Options) (_ []part, published bool) {
	has := func(folder string) bool {
		info, err := os.Stat(filepath.Join(dir, folder))
		return err == nil && info.IsDir()
	}
	name := cmp.Or(options.Name, folderName)
	switch {
	case bearFolder(dir) != "":
		return []part{{cmp.Or(options.Name, bearName(dir)), (*loader).readBear}}, true
	case isWorldCuisines(dir):
		return []part{{cmp.Or(options.Name, worldCuisines), (*loader).readWorldCuisines}}, true
	case has(camelliaWestern):
		return camelliaParts(options.Name), true
	case has(entitiesFolder) && has(camelPrompts):
		return []part{{name, (*loader).readCamel}}, true
	case has(entitiesFolder):
		return []part{{name, (*loader).readCamel2}}, true
	}
	return []part{{name, (*loader).readTwoTables}}, false
}

func read(dir string, options Options, refuse func(error) error) (loaders []*loader, err error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("no benchmark folder: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the folder that holds the entities and the contexts", dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	all, published := parts(dir, filepath.Base(absolute), options)
	options.SkipBadRows = options.SkipBadRows || published
	for _, p := range all {
		l := &loader{dir: dir, options: options, refuse: refuse, cultureRows: map[string]string{}, cultures: knownCultures(options)}
		l.Name = p.name
		if err := p.read(l); err != nil {
			return nil, err
		}
		if err := refuse(l.complete()); err != nil {
			return nil, err
		}
		loaders = append(loaders, l)
	}
	return loaders, nil
}

func (l *loader) complete() error {
	if len(l.Entities) == 0 {
		return errors.Join(append([]error{fmt.Errorf("%s has no entities", l.dir)}, l.leftOut[:min(len(l.leftOut), doubtsShown)]...)...)
	}
	l.unifyTypes()
	l.chooseTypeWords()
	l.doubtCountries()
	if err := l.chooseCultures(); err != nil {
		return err
	}
	return errors.Join(l.checkCalledFor(), l.chooseFactors())
}

// identify derives the ids from content. Rows that are alike in every way are
// numbered, so that they stay separate entities whatever their order. Extra columns
// only decide which of them gets which number.
func (b *Benchmark) identify() {
	seen := map[string]int{}
	id := func(parts ...string) string {
		key := digest.Of(parts...)
		seen[key]++
		return digest.Short(key, strconv.Itoa(seen[key]))
	}
	slices.SortFunc(b.Entities, func(x, y Entity) int {
		order := cmp.Or(cmp.Compare(x.Source, y.Source), slices.Compare(x.TypeWord, y.TypeWord), slices.Compare(x.Article, y.Article),
			slices.Compare(x.Text, y.Text))
		if order != 0 {
			return order
		}
		return slices.Compare(flatten(x.Extra), flatten(y.Extra))
	})
	slices.SortFunc(b.Contexts, func(x, y Context) int { return slices.Compare(flatten(x.Extra), flatten(y.Extra)) })
	for i := range b.Entities {
		e := &b.Entities[i]
		e.ID = id(append([]string{"entity", e.Type, e.Culture, e.Country}, e.Text...)...)
	}
	for i := range b.Contexts {
		c := &b.Contexts[i]
		parts := append([]string{"context", c.Task, c.Type}, c.Text...)
		if c.Culture != "" {
			parts = append(parts, c.Culture)
		}
		c.ID = id(parts...)
	}
	slices.SortFunc(b.Entities, func(x, y Entity) int { return cmp.Compare(x.ID, y.ID) })
	slices.SortFunc(b.Contexts, func(x, y Context) int { return cmp.Compare(x.ID, y.ID) })

	parts := slices.Concat(b.Languages, b.Groups, []string{b.Reference})
	for _, e := range b.Entities {
		parts = append(parts, slices.Concat([]string{e.ID, e.Source}, e.TypeWord, e.Article)...)
	}
	for _, c := range b.Contexts {
		parts = append(parts, c.ID)
	}
	b.Version, b.Extras = digest.Short(parts...), b.digestExtras()
}
