package site

import (
	"fmt"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/present/analysis"
	"caravan/internal/task"
)

// pageOfAnswers returns one page of a listing, and how many rows all its pages have, or "" if that is not known.
// It finds the page's prompts first, so that only their texts are read.
func (v *visit) pageOfAnswers(l listing) (found *analysis.Result, total string, err error) {
	const key = "entity_id, lang, context_id"
	counting := "NULL"
	if len(l.task.Scores) > 0 { // Counting holds every row in memory, and sets with no scores can have millions.
		counting = "count() OVER ()"
	}
	found, err = analysis.Query(v.ctx, v.Store, fmt.Sprintf("SELECT %s, %s AS total FROM %s WHERE %s ORDER BY %[1]s LIMIT %[5]d OFFSET %d",
		key, counting, v.sides(l), v.isListed(l), pageSize+1, v.offset()))
	if err != nil || len(found.Rows) == 0 {
		return found, "", err
	}
	var prompts []string
	for _, r := range found.Rows {
		prompts = append(prompts, fmt.Sprintf("(%s, %s, %s)", clickhouse.Literal(r.Text("entity_id")), clickhouse.Literal(r.Text("lang")), clickhouse.Literal(r.Text("context_id"))))
	}
	total, l.conditions = found.Rows[0].Text("total"), " AND ("+key+") IN ["+strings.Join(prompts, ", ")+"]"
	found, err = analysis.Query(v.ctx, v.Store, "SELECT * FROM "+v.sides(l)+" ORDER BY "+key)
	return found, total, err
}

// Joins on this are several times as fast as on its parts.
const promptID = "sipHash64(entity_id, lang, context_id) AS prompt_id"

// sides has a row for each prompt that all the listing's runs have answered.
func (v *visit) sides(l listing) string {
	if len(l.runs) == 1 {
		return v.side(l, 1)
	}
	return v.side(l, 1) + " INNER JOIN " + v.side(l, 2) + " USING (prompt_id)"
}

// side is one run's answers, with a number after each column's name.
func (v *visit) side(l listing, n int) string {
	run := l.runs[n-1]
	which := fmt.Sprintf("model = %s AND prompt_set = %s%s", clickhouse.Literal(run.Text("model")), clickhouse.Literal(run.Text("prompt_set")), l.conditions)
	read, value, graded := "''", "CAST(NULL AS Nullable(Float64))", ""
	switch {
	case len(l.task.Scores) > 0:
		read, value = "g.reply", "g.value"
		graded = fmt.Sprintf("LEFT ANY JOIN (SELECT "+promptID+", reply, values[indexOf(scores, %s)] AS value FROM prompt_scores WHERE task = %s AND %s) AS g USING (prompt_id)",
			clickhouse.Literal(l.task.Name+"."+l.task.Scores[l.score].Name), clickhouse.Literal(l.task.Name), which)
	case l.task.Ask == task.Likelihood:
		value = fmt.Sprintf("if(empty(token_logprobs), NULL, caravan_likelihood(%s, token_logprobs, a.method))", clickhouse.Literal(v.Report.Aggregate))
	}
	return fmt.Sprintf(`(
		SELECT entity_id, lang, context_id, prompt_id, culture AS culture%d, text AS text%[1]d, prompt AS prompt%[1]d, a.answer AS expected%[1]d,
			a.reply AS raw%[1]d, %s AS read%[1]d, cityHash64(if(read%[1]d = '', raw%[1]d, read%[1]d)) AS reply_id%[1]d,
			error AS error%[1]d, finish_reason AS end%[1]d, %[3]s AS value%[1]d
		FROM (SELECT *, `+promptID+`, method, token_logprobs FROM answers FINAL WHERE %[4]s) AS a %[5]s) AS side%[1]d`, n, read, value, which, graded)
}

// isListed returns the condition on a row of sides that the form's "show" and its search stand for.
func (v *visit) isListed(l listing) string {
	text, failed, best := "concat(text1, '\\n', if(read1 = '', raw1, read1))", "error1 != ''", 1
	if len(l.runs) > 1 {
		text, failed = "concat("+text+", '\\n', text2, '\\n', if(read2 = '', raw2, read2))", "(error1 != '' OR error2 != '')"
	}
	if len(l.task.Scores) > 0 && l.task.Scores[l.score].LowerIsBetter {
		best = 0
	}
	condition := map[string]string{
		"all": "true", "failed": failed, "right": fmt.Sprint("value1 = ", best), "wrong": fmt.Sprint("value1 != ", best),
		"different": "value1 != value2", "replies": "NOT " + failed + " AND reply_id1 != reply_id2",
	}[l.show]
	if v.query.Get("q") != "" {
		condition += " AND " + v.holds(text)
	}
	return condition
}
