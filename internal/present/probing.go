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

// BatchWritten names the files of a batch job, and says how to go on.
func (t Terminal) BatchWritten(w probing.Written) {
	if len(w.Files) == 0 {
		t.Printf("every prompt is answered, so there is no request to write\n")
		return
	}
	runners := "`caravan run-batch`"
	if w.IsChat {
		runners = "OpenAI's Batch API, `vllm run-batch` or " + runners
	}
	t.Printf("wrote %s for %s to %s\n", phrase.Plural(w.Requests, "request"), phrase.Plural(w.Prompts, "prompt"), phrase.And(w.Files))
	t.Printf("Run each file with %s. Then repeat this command with --batch-in RESULTS in place of --batch-out.\n", runners)
}

// BatchStored is Probed for the results of a batch job, which may have come only in part.
func (t Terminal) BatchStored(s probing.Summary) {
	t.Probed(s)
	if left := s.Set.Prompts - s.After.Answered - s.After.Failed; left > 0 {
		t.Printf("  %s had no result, or needed more room for the reply; --batch-out writes their requests again\n", phrase.Plural(left, "prompt"))
	}
}

// BatchRun says what a batch job has done, and returns an error if any request failed.
func (t Terminal) BatchRun(r probing.BatchRun, out string) error {
	t.Printf("%s has the results of %s (%s before this run)\n", out, phrase.Plural(r.Requests, "request"), phrase.Comma(r.Before))
	if r.Failed > 0 {
		return fmt.Errorf("%s failed; the same command tries them again. One cause: %s", phrase.Plural(r.Failed, "request"), r.Cause)
	}
	return nil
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
