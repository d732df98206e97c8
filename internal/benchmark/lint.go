package benchmark

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"caravan/internal/benchmark/table"
	"caravan/internal/language"
	"caravan/internal/language/spelling"
)

// Flaw is one kind of fault, and each place that has it.
type Flaw struct {
	Kind  string
	Cases []string
}

type linter struct {
	*loader
	cases   map[string][]string
	scripts spelling.Scripts
}

// Lint reads a folder as Load does, but goes on past a bad row, and returns every flaw.
func Lint(dir string, options Options) (flaws []Flaw, err error) {
	refused := Flaw{Kind: "errors, which stop `caravan load`"}
	loaders, err := read(dir, options, func(err error) error {
		if err != nil {
			refused.Cases = append(refused.Cases, err.Error())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(refused.Cases) > 0 {
		flaws = append(flaws, refused)
	}
	t := linter{nil, map[string][]string{}, spelling.Scripts{}}
	for _, t.loader = range loaders {
		for lang := range t.Languages {
			t.spellings(lang)
			t.repeats(lang)
			t.contexts(lang)
		}
		t.types()
		t.hiddenCharacters()
		for _, d := range t.doubts {
			t.note(d.Kind, "%s", d.Case)
		}
		for _, why := range t.leftOut {
			t.note("rows that cannot be used, which are left out", "%s", why)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(t.cases)) {
		cases := t.cases[kind]
		if len(loaders) > 1 { // They share tables.
			cases = groupBy(cases, func(string) string { return "" })[""]
		}
		flaws = append(flaws, Flaw{kind, cases})
	}
	return flaws, nil
}

func (t linter) note(kind, format string, args ...any) {
	t.cases[kind] = append(t.cases[kind], fmt.Sprintf(format, args...))
}

// checker returns a function that notes a flaw of one cell, if it holds.
func (t linter) checker(at origin, lang int) func(holds bool, kind string) {
	return func(holds bool, kind string) {
		if holds {
			t.note(t.Languages[lang]+" "+kind, "%s: %.80q", at.Place(), at.Raw(at.columns[lang]))
		}
	}
}

func (t linter) spellings(lang int) {
	expected := t.expectedScripts(lang)
	for i, e := range t.Entities {
		at, text := t.entityRows[i], e.Text[lang]
		raw, check := at.Raw(at.columns[lang]), t.checker(at, lang)
		if text == "" {
			given := slices.Index(e.Text, cmp.Or(e.Text...))
			t.note(t.Languages[lang]+" spellings that are empty", "%s: %q in %s", at.Place(), e.Text[given], t.Languages[given])
			continue
		}
		own, other := t.scriptsOf(text, expected)
		trimmed, letters := strings.TrimSpace(raw), []rune(strings.Map(dropMarks, norm.NFC.String(text)))
		check(trimmed != raw, "spellings with white space at an end")
		check(trimmed != spelling.Trim(raw) && trimmed != table.Guarded(spelling.Trim(raw)), "spellings with direction marks")
		check(strings.Contains(text, "  "), "spellings with two spaces in a row")
		check(!own, "spellings in the wrong script")
		check(own && other, "spellings that mix scripts")
		check(len(letters) == 1 && !unicode.Is(unicode.Han, letters[0]), "spellings of one letter")
		check(isDecomposed(text), "spellings with decomposed accents")
	}
}

func dropMarks(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

// scriptsOf reports whether text has a letter of the expected scripts, and one of another.
func (t linter) scriptsOf(text string, expected []string) (own, other bool) {
	for script := range t.scripts.In(text) {
		own, other = own || slices.Contains(expected, script), other || !slices.Contains(expected, script)
	}
	return own, other
}

func (t linter) repeats(lang int) {
	first, firstOfCulture, firstProbed := map[[2]string]origin{}, map[[3]string]bool{}, map[[2]string]int{}
	for i, e := range t.Entities {
		at, text := t.entityRows[i], language.Plain().Form(false).Name(e.Text[lang]) // Typed forms of one name get one count.
		if text == "" {
			continue
		}
		if earlier, seen := first[[2]string{e.Type, text}]; seen {
			t.note(t.Languages[lang]+" spellings that repeat an earlier row of their type", "%s: %q, as in %s", at.Place(), text, earlier.Place())
		} else {
			first[[2]string{e.Type, text}] = at
		}
		if firstOfCulture[[3]string{e.Type, text, e.Culture}] || e.Culture == Foreign {
			continue
		}
		firstOfCulture[[3]string{e.Type, text, e.Culture}] = true
		if earlier, seen := firstProbed[[2]string{e.Type, text}]; seen {
			t.note(t.Languages[lang]+" spellings under two cultures", "%s: %q is %s, and %s in %s", at.Place(), text, e.Culture, t.Entities[earlier].Culture, t.entityRows[earlier].Place())
		} else {
			firstProbed[[2]string{e.Type, text}] = i
		}
	}
}

func (t linter) contexts(lang int) {
	expected, seen := t.expectedScripts(lang), map[[4]string]bool{}
	for i, c := range t.Contexts {
		check, key := t.checker(t.contextRows[i], lang), [4]string{c.Task, c.Type, c.Culture, c.Text[lang]}
		own, _ := t.scriptsOf(strings.ReplaceAll(c.Text[lang], Mask, ""), expected)
		check(!own, "contexts in the wrong script")
		check(isDecomposed(c.Text[lang]), "contexts with decomposed accents")
		check(seen[key], "contexts that repeat an earlier row")
		check(c.Task != "qa" && strings.HasPrefix(c.Text[lang], Mask), "contexts that start with the mask, so a causal model has nothing before it")
		seen[key] = true
	}
}

func (t linter) types() {
	idle, bare := t.unmatchedTypes()
	for _, name := range slices.Sorted(maps.Keys(idle)) {
		t.note("types with no entities", "%s has %d contexts", name, idle[name])
	}
	for _, name := range bare {
		t.note("types with no contexts", "%s", name)
	}
	cultures := map[string]map[string]bool{} // By type.
	for _, e := range t.Entities {
		if e.Culture == Foreign {
			continue
		}
		if cultures[e.Type] == nil {
			cultures[e.Type] = map[string]bool{}
		}
		cultures[e.Type][e.Culture] = true
	}
	for _, name := range slices.Sorted(maps.Keys(cultures)) {
		switch has := cultures[name]; {
		case t.Reference != "" && !has[t.Reference]:
			t.note("types with no gap", "%s has no %s entity", name, t.Reference)
		case len(has) == 1:
			t.note("types with no gap", "%s has only %s entities", name, slices.Collect(maps.Keys(has))[0])
		}
	}
}

// hiddenCharacters finds the cells, headers included, that are read as other than they are stored.
func (t linter) hiddenCharacters() {
	articles := append(ArticleColumns(t.Languages), camel2Article)
	for _, read := range t.tables {
		for i, row := range append([]table.Row{read.Header}, read.Rows...) {
			for column, raw := range row.All() {
				isArticle := i > 0 && table.Index(articles, column) >= 0
				if !isArticle && spelling.Clean(raw) != spelling.Trim(raw) {
					t.note("cells with no-break or invisible characters", "%s: %.80q under %q", row.Place(), raw, column)
				}
			}
		}
	}
}
