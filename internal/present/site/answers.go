package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"caravan/clickhouse"
	"caravan/internal/base/phrase"
	"caravan/internal/present/analysis"
	"caravan/internal/present/page"
	"caravan/internal/task"
)

// A run is a row of probes: a model's answers to one set.
func runName(run analysis.Row) string { return run.Text("prompt_set") + ":" + run.Text("model") }

func runTitle(run analysis.Row) string {
	return run.Text("model") + ", " + strings.TrimSuffix(run.Text("task")+" under "+run.Text("treatment"), " under ")
}

// title is runTitle for a column, where a model's folders would push the scores out of view.
func (l listing) title(run analysis.Row) string {
	var models []string
	for _, each := range l.runs {
		models = append(models, each.Text("model"))
	}
	return analysis.ShortNames(models)[run.Text("model")] + strings.TrimPrefix(runTitle(run), run.Text("model"))
}

// chooseRuns returns the run in the address, or else the largest of the model, task and treatment that it names; and any that is set against it.
// A treatment that is named is set against its untreated set. It returns none if the address names what the store does not have.
func (v *visit) chooseRuns(all []analysis.Row) (chosen []analysis.Row, fields []field) {
	scoredTask, _, _ := strings.Cut(v.query.Get("score"), ".")
	isNamed := func(r analysis.Row) bool {
		if name := v.query.Get("run"); name != "" {
			return runName(r) == name
		}
		is := func(column string) bool { return v.query.Get(column) == "" || v.query.Get(column) == r.Text(column) }
		return is("model") && is("task") && r.Text("treatment") == v.query.Get("treatment")
	}
	at := slices.IndexFunc(all, func(r analysis.Row) bool { return isNamed(r) && r.Text("task") == scoredTask })
	if at < 0 {
		at = slices.IndexFunc(all, isNamed)
	}
	if at < 0 {
		return nil, nil
	}
	run, versus := all[at], v.query.Get("versus")
	if v.query.Get("run") == "" {
		versus = run.Text("untreated_set") + ":" + run.Text("model")
	}
	chosen, fields = []analysis.Row{run}, []field{{Name: "run", Label: "Model and prompts", Value: runName(run)}, v.choice("versus", "Beside", "nothing")}
	for _, r := range slices.SortedStableFunc(slices.Values(all), func(a, b analysis.Row) int { return cmp.Compare(runTitle(a), runTitle(b)) }) {
		o := option{runName(r), fmt.Sprintf("%s (%s; set %.6s)", runTitle(r), phrase.Plural(int(r.Number("prompts")), "prompt"), r.Text("prompt_set"))}
		if fields[0].Options = append(fields[0].Options, o); r.Text("task") == run.Text("task") && o.Value != runName(run) {
			if fields[1].Options = append(fields[1].Options, o); o.Value == versus {
				chosen, fields[1].Value = append(chosen, r), versus
			}
		}
	}
	return chosen, fields
}

// listing is what the page of answers is to show.
type listing struct {
	task       *task.Task
	runs       []analysis.Row // One or two.
	score      int            // Its place among the task's, from 0.
	conditions string         // On both runs' prompts.
	show       string
}

func (v *visit) answers() (view, error) {
	b, benchmarks, err := v.benchmark()
	if err != nil {
		return view{}, err
	}
	all, err := keep(v, "runs "+b.Name, func(v *visit) (*analysis.Result, error) {
		return analysis.Query(v.ctx, v.Store, `
			SELECT model, prompt_set, task, treatment, untreated_set, prompts FROM probes INNER JOIN (SELECT prompt_set, untreated_set FROM prompt_set_rows FINAL) AS sets USING (prompt_set)
			WHERE answered + failed > 0 AND benchmark = `+clickhouse.Literal(b.Name)+` ORDER BY task NOT IN (SELECT task FROM tasks WHERE notEmpty(scores)), treatment, prompts DESC, model, prompt_set`)
	})
	if err != nil {
		return view{}, err
	}
	shown := view{Title: "Answers", Form: []field{benchmarks}}
	if len(all.Rows) == 0 {
		shown.Blocks = []page.Block{v.empty("No model has answered yet. To ask one:", "caravan probe --model MODEL --benchmark "+shellescape.Quote(b.Name))}
		return shown, nil
	}
	l, fields, err := v.listing(b, all.Rows)
	if shown.Form = append(shown.Form, fields...); err != nil {
		return shown, err
	}
	if id := v.query.Get("entity"); id != "" {
		shown.Title, shown.Up = "Answers on one entity", page.Part{Text: "The entity's page", Href: v.entityLink(id)}
	}
	found, total, err := v.pageOfAnswers(l)
	if err != nil || len(found.Rows) == 0 {
		return v.nothing(shown, "No answer matches."), err
	}
	list := page.Block{ID: "answers", Note: l.legend(), Table: v.answerTable(l, found)}
	v.paginate(&list, total)
	shown.Blocks = []page.Block{list}
	return shown, nil
}

func (v *visit) listing(b clickhouse.BenchmarkInfo, all []analysis.Row) (l listing, fields []field, err error) {
	catalog, err := keep(v, "tasks", func(v *visit) (task.Catalog, error) { return v.Store.Tasks.Catalog(v.ctx) })
	if err != nil {
		return l, nil, err
	}
	if l.runs, fields = v.chooseRuns(all); l.runs == nil {
		return l, nil, missing("this benchmark has no such answers; they may have been dropped")
	}
	if l.task = catalog.Named(l.runs[0].Text("task")); l.task == nil {
		return l, nil, missing("the store has no such task")
	}
	filters, conditions, err := v.filters(b)
	for _, given := range [][2]string{{"lang", "lang"}, {"entity", "entity_id"}} {
		if value := v.query.Get(given[0]); value != "" {
			conditions += " AND " + given[1] + " = " + clickhouse.Literal(value)
		}
	}
	scores, show := v.choice("score", "Score", ""), v.choice("show", "Show", "", "all", "failed")
	for i, score := range l.task.Scores {
		if scores.Options = append(scores.Options, option{l.task.Name + "." + score.Name, score.Name}); strings.TrimPrefix(scores.Value, l.task.Name+".") == score.Name {
			l.score, scores.Value = i, l.task.Name+"."+score.Name
		}
	}
	if len(l.task.Scores) > 0 {
		show = v.choice("show", "Show", "", "all", "wrong", "right", "failed")
	}
	if len(l.runs) > 1 {
		show.Options = slices.Insert(show.Options, 0, option{"replies", "where the replies differ"}, option{"different", "where the scores differ"})
	}
	show.Options[slices.IndexFunc(show.Options, func(o option) bool { return o.Value == "failed" })].Label = "with no reply"
	if !slices.ContainsFunc(show.Options, func(o option) bool { return o.Value == show.Value }) {
		show.Value = show.Options[0].Value
	}
	// The first choice is sent as nothing, so that adding a second run goes straight to where the replies differ.
	if l.conditions, l.show = conditions, show.Value; show.Value == show.Options[0].Value {
		show.Value = ""
	}
	show.Options[0].Value = ""
	return l, slices.Concat(fields, filters, []field{
		v.choice("lang", "Language", "all", b.Languages...), scores, show,
		{Name: "q", Label: "Entity or reply holds", Kind: "search", Value: v.query.Get("q")}, {Name: "entity", Kind: "hidden", Value: v.query.Get("entity")},
	}), err
}
