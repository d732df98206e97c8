package present

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/language"
	"caravan/internal/loading"
	"caravan/internal/present/render"
)

// cultures says what a benchmark compares.
func cultures(b loading.Loaded) string {
	hasEntities := func(culture string) bool {
		return slices.ContainsFunc(b.Entities, func(e benchmark.Entity) bool { return e.Culture == culture })
	}
	if hasEntities(b.Culture) != hasEntities(b.Reference) {
		return "of one culture, so it will have scores and no gaps"
	}
	return b.Culture + " against " + b.Reference
}

// Loaded describes a benchmark, with a row for each type.
func (t Terminal) Loaded(b loading.Loaded) {
	change := "loaded in place of version " + b.Before
	switch {
	case !b.Changed:
		change = unchanged
	case b.Before == "":
		change = "loaded"
	case b.Before == b.Version:
		change = "already loaded, extra columns updated"
	}
	t.Printf("%s: %s entities and %s contexts in %s, %s (version %s; %s)\n",
		b.Name, phrase.Comma(len(b.Entities)), phrase.Comma(len(b.Contexts)), phrase.And(b.Languages), cultures(b), b.Version, change)
	entities := map[string]map[string]int{}
	for _, e := range b.Entities {
		if entities[e.Type] == nil {
			entities[e.Type] = map[string]int{}
		}
		entities[e.Type][e.Culture]++
	}
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	tasks := benchmark.ContextTasks[1:]
	if !slices.ContainsFunc(b.Contexts, func(c benchmark.Context) bool { return slices.Contains(tasks[2:], c.Task) }) {
		tasks = tasks[:2]
	}
	fmt.Fprintf(table, "type\t%s\t%s\t%s\tqa contexts\t%s\t\n", b.Culture, b.Reference, benchmark.Foreign, strings.Join(tasks, "\t"))
	for _, entityType := range slices.Sorted(maps.Keys(entities)) {
		contexts := map[string]int{}
		for _, c := range b.Contexts {
			if c.Takes(entityType) {
				contexts[c.Task]++
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t", entityType,
			phrase.Comma(entities[entityType][b.Culture]), phrase.Comma(entities[entityType][b.Reference]), phrase.Comma(entities[entityType][benchmark.Foreign]),
			contexts["qa"])
		for _, task := range tasks {
			fmt.Fprintf(table, "%d\t", contexts[task])
		}
		fmt.Fprintln(table)
	}
	table.Flush()
	for _, note := range b.Notes {
		t.Printf("- %s\n", note)
	}
}

const unchanged = "already loaded, nothing changed"

// Lexicon describes a word list.
func (t Terminal) Lexicon(l loading.Lexicon) {
	t.Printf("%s lexicon: %s entries, %s of them proper nouns (version %s; %s)\n", l.Lang, phrase.Comma(l.Entries), phrase.Comma(l.ProperNouns), l.Version,
		map[bool]string{true: "loaded", false: unchanged}[l.Changed])
}

// Flaws lists a benchmark's flaws, with the first few cases of each or else all.
func (t Terminal) Flaws(flaws []benchmark.Flaw, all bool) {
	const casesShown = 5
	for _, flaw := range flaws {
		t.Printf("%s: %s\n", flaw.Kind, phrase.Comma(len(flaw.Cases)))
		for i, text := range flaw.Cases {
			if i == casesShown && !all {
				t.Printf("  and %s more, which --all lists\n", phrase.Comma(len(flaw.Cases)-i))
				break
			}
			t.Printf("  %s\n", render.Printable(text))
		}
	}
}

// Languages lists those that have a file.
func (t Terminal) Languages(catalog language.Catalog) error {
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "code\tlanguage\tdefault rule\tunit\tsource")
	for _, r := range catalog {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.Code, language.Name(r.Code), r.Rule, render.Printable(r.Unit), render.Printable(r.Source))
	}
	return table.Flush()
}
