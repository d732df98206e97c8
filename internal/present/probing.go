package present

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"caravan/internal/base/phrase"
	"caravan/internal/present/render"
	"caravan/internal/probing"
	"caravan/internal/task"
)

// Probed says how far a model has got with a set.
func (t Terminal) Probed(s probing.Summary) {
	notes := ""
	if s.CutOff > 0 {
		notes += ", " + phrase.Comma(s.CutOff) + " cut off"
	}
	if s.NamedNone > 0 {
		notes += ", " + phrase.Comma(s.NamedNone) + " named no choice"
	}
	if s.Untreated > 0 {
		notes += ", " + phrase.Comma(s.Untreated) + " left out since the entity cannot be split"
	}
	t.Printf("%s, %s: %s of %s answered (%s before this run), %s failed%s; prompt set %s\n", s.Model, s.Set.Title(),
		phrase.Comma(s.After.Answered), phrase.Plural(s.Set.Prompts, "prompt"), phrase.Comma(s.Before.Answered), phrase.Comma(s.After.Failed), notes, s.Set.ID)
}

// Previews gives the size of each set, its examples, and what it could detect.
func (t Terminal) Previews(previews []probing.Preview) {
	for _, p := range previews {
		t.Printf("%s: %s in prompt set %s. For example:\n", p.Set.Title(), phrase.Plural(p.Set.Prompts, "prompt"), p.Set.ID)
		for _, example := range p.Examples {
			t.Printf("\n    %s\n", strings.ReplaceAll(example, "\n", "\n    "))
		}
		t.Printf("\n")
		if len(p.Detectable) > 0 {
			t.Printf("%s\n\n", detectable(p))
		}
	}
}

func detectable(p probing.Preview) string {
	what, most := "gap", 100.
	if len(p.Set.Definition().Scores) == 0 {
		what, most = "distance of a CBS from 50", 50
	}
	var each []string
	for _, kind := range slices.Sorted(maps.Keys(p.Detectable)) {
		size := fmt.Sprintf("%.0f points", math.Ceil(p.Detectable[kind]))
		if p.Detectable[kind] > most {
			size = "none"
		}
		each = append(each, render.Printable(kind)+" "+size)
	}
	return fmt.Sprintf("The smallest %s that it could detect (80%% power, at worst, in these contexts): %s.", what, strings.Join(each, ", "))
}

// Removed says what a drop has removed.
func (t Terminal) Removed(d probing.Dropped) {
	switch sets := phrase.Plural(len(d.Sets), "prompt set"); {
	case d.Set != "":
		t.Printf("dropped the answers of %s to the prompt set %s\n", d.Model, d.Set)
	case d.Benchmark == "":
		t.Printf("dropped the model %s, with its answers to %s\n", d.Model, sets)
	default:
		t.Printf("dropped the benchmark %s, with its counts and the answers to %s\n", d.Benchmark, sets)
	}
	if len(d.Corpora) > 0 {
		t.Printf("counted for no other benchmark, and so dropped too: %s\n", phrase.And(d.Corpora))
	}
}

// Tasks lists tasks.
func (t Terminal) Tasks(tasks task.Catalog) error {
	table := tabwriter.NewWriter(t.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "task\task\tcontexts\tfrom\tscores")
	for _, each := range tasks {
		from := "this store"
		if slices.Contains(task.Builtin(), each) {
			from = "caravan"
		}
		var scores []string
		for _, score := range each.Scores {
			scores = append(scores, score.Name)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", each.Name, each.Ask, render.Printable(each.Contexts), from, strings.Join(slices.Concat(scores, each.Rankings()), " "))
	}
	return table.Flush()
}
