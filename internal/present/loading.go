package present

import (
	"cmp"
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
func cultures(b loading.Loaded, entities map[[2]string]int) string {
	present := map[string]bool{}
	for key := range entities {
		if key[1] != benchmark.Foreign {
			present[key[1]] = true
		}
	}
	switch {
	case len(present) == 1:
		return "of one culture, so it will have scores and no gaps"
	case b.Reference == "":
		return phrase.Plural(len(b.Groups), "culture") + ", each against all the others"
	case len(b.Groups) > 1:
		return phrase.Plural(len(b.Groups), "culture") + " against " + b.Reference
	}
	return b.OnlyGroup() + " against " + b.Reference
}

// contextKinds returns those that get a column: the ones that a benchmark has.
func contextKinds(contexts []benchmark.Context) []string {
	return slices.DeleteFunc(slices.Clone(benchmark.ContextTasks), func(kind string) bool {
		return !slices.ContainsFunc(contexts, func(c benchmark.Context) bool { return c.Task == kind })
	})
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
	entities, ofType := map[[2]string]int{}, map[string]int{} // The first is by type and culture.
	for _, e := range b.Entities {
		entities[[2]string{e.Type, e.Culture}]++
		ofType[e.Type]++
	}
	t.Printf("%s: %s entities and %s contexts in %s, %s (version %s; %s)\n",
		b.Name, phrase.Comma(len(b.Entities)), phrase.Comma(len(b.Contexts)), phrase.And(b.Languages), cultures(b, entities), b.Version, change)
	// With many groups, they share a column.
	groups := cmp.Or(b.OnlyGroup(), phrase.Plural(len(b.Groups), "culture"))
	apart := slices.DeleteFunc([]string{b.Reference, benchmark.Foreign}, func(culture string) bool {
		return !slices.ContainsFunc(b.Entities, func(e benchmark.Entity) bool { return e.Culture == culture })
	})
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	tasks := contextKinds(b.Contexts)
	head := slices.Concat([]string{"type", groups}, apart, tasks)
	if len(tasks) > 0 {
		head[len(head)-len(tasks)] += " contexts"
	}
	fmt.Fprintln(table, strings.Join(head, "\t")+"\t")
	for _, entityType := range slices.Sorted(maps.Keys(ofType)) {
		contexts := map[string]int{}
		for _, c := range b.Contexts {
			if c.Takes(entityType) {
				contexts[c.Task]++
			}
		}
		inGroups, cells := ofType[entityType], ""
		for _, culture := range apart {
			n := entities[[2]string{entityType, culture}]
			inGroups, cells = inGroups-n, cells+phrase.Comma(n)+"\t"
		}
		fmt.Fprintf(table, "%s\t%s\t%s", entityType, phrase.Comma(inGroups), cells)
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
