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
			SELECT model, prompt_set, task, treatment, untreated_set, prompts FROM probes INNER JOIN (SELECT prompt_set, untreated_set FROM prompt_sets) AS sets USING (prompt_set)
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
	found, err := analysis.Query(v.ctx, v.Store, v.answersQuery(l))
	if err != nil || len(found.Rows) == 0 {
		return v.nothing(shown, "No answer matches."), err
	}
	list := page.Block{ID: "answers", Note: l.legend(), Table: v.answerTable(l, found)}
	v.paginate(&list, found.Rows[0].Text("total"))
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

// side is one run's answers, with a number after each column's name.
func (v *visit) side(l listing, n int) string {
	run := l.runs[n-1]
	which := fmt.Sprintf("model = %s AND prompt_set = %s%s", clickhouse.Literal(run.Text("model")), clickhouse.Literal(run.Text("prompt_set")), l.conditions)
	read, value, graded := "''", "CAST(NULL AS Nullable(Float64))", ""
	switch {
	case len(l.task.Scores) > 0:
		read, value = "g.reply", "g.value"
		graded = fmt.Sprintf("LEFT ANY JOIN (SELECT entity_id, lang, context_id, reply, answer, values[indexOf(scores, %s)] AS value FROM prompt_scores WHERE task = %s AND %s) AS g USING (entity_id, lang, context_id)",
			clickhouse.Literal(l.task.Name+"."+l.task.Scores[l.score].Name), clickhouse.Literal(l.task.Name), which)
	case l.task.Ask == task.Likelihood:
		value = fmt.Sprintf("if(empty(token_logprobs), NULL, caravan_likelihood(%s, token_logprobs, a.method))", clickhouse.Literal(v.Report.Aggregate))
	}
	return fmt.Sprintf(`(SELECT entity_id, lang, context_id, culture AS culture%d, text AS text%[1]d, prompt AS prompt%[1]d, a.reply AS raw%[1]d, a.answer AS expected%[1]d, error AS error%[1]d, finish_reason AS end%[1]d, %s AS read%[1]d, %[3]s AS value%[1]d
		FROM (SELECT *, method, token_logprobs FROM answers FINAL WHERE %[4]s) AS a %[5]s) AS side%[1]d`, n, read, value, which, graded)
}

func (v *visit) answersQuery(l listing) string {
	from, total, best := v.side(l, 1), "NULL", 1
	text, failed := "concat(text1, '\\n', if(read1 = '', raw1, read1))", "error1 != ''"
	if len(l.runs) > 1 {
		from += " INNER JOIN " + v.side(l, 2) + " USING (entity_id, lang, context_id)"
		text, failed = "concat("+text+", '\\n', text2, '\\n', if(read2 = '', raw2, read2))", "(error1 != '' OR error2 != '')"
	}
	if len(l.task.Scores) > 0 { // Counting holds every row in memory, and sets with no scores can have millions.
		if total = "count() OVER ()"; l.task.Scores[l.score].LowerIsBetter {
			best = 0
		}
	}
	condition := map[string]string{
		"all": "true", "failed": failed, "right": fmt.Sprint("value1 = ", best), "wrong": fmt.Sprint("value1 != ", best),
		"different": "value1 != value2", "replies": "NOT " + failed + " AND if(read1 = '' AND read2 = '', raw1 != raw2, read1 != read2)",
	}[l.show]
	if v.query.Get("q") != "" {
		condition += " AND " + v.holds(text)
	}
	return fmt.Sprintf("SELECT *, %s AS total FROM %s WHERE %s ORDER BY entity_id, lang, context_id LIMIT %d OFFSET %d", total, from, condition, pageSize+1, v.offset())
}
