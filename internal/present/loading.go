package present

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"caravan/internal/base/phrase"
	"caravan/internal/benchmark"
	"caravan/internal/loading"
	"caravan/internal/present/render"
)

// Loaded describes a benchmark, with a row for each type.
func (t Terminal) Loaded(b loading.Loaded) {
	outcome := "loaded in place of version " + b.Before
	switch {
	case !b.Changed:
		outcome = unchanged
	case b.Before == "":
		outcome = "loaded"
	case b.Before == b.Version:
		outcome = "already loaded, extra columns updated"
	}
	t.Printf("%s: %s entities and %s contexts in %s, %s against %s (version %s; %s)\n",
		b.Name, phrase.Comma(len(b.Entities)), phrase.Comma(len(b.Contexts)), phrase.And(b.Languages), b.Culture, b.Reference, b.Version, outcome)
	entities := map[string]map[string]int{}
	for _, e := range b.Entities {
		if entities[e.Type] == nil {
			entities[e.Type] = map[string]int{}
		}
		entities[e.Type][e.Culture]++
	}
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(table, "type\t%s\t%s\t%s\tqa contexts\tcultural\tcausal\t\n", b.Culture, b.Reference, benchmark.Foreign)
	for _, entityType := range slices.Sorted(maps.Keys(entities)) {
		contexts := map[string]int{}
		for _, c := range b.Contexts {
			if c.Takes(entityType) {
				contexts[c.Task]++
			}
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\t%d\t%d\t\n", entityType,
			phrase.Comma(entities[entityType][b.Culture]), phrase.Comma(entities[entityType][b.Reference]), phrase.Comma(entities[entityType][benchmark.Foreign]),
			contexts["qa"], contexts["cultural"], contexts["causal"])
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
