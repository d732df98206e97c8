package clickhouse

import (
	"path"
	"strings"
	"sync"
	"text/template"
)

// Some files of SQL are templates: over the languages, over the tasks, or over what a build has to do.

// parsed keeps each template by its text, since a stage's files are filled for every task.
var parsed sync.Map

// fill fills a template of SQL.
func fill(sql string, functions template.FuncMap, data any) string {
	if !strings.Contains(sql, "{{") {
		return sql
	}
	form, isKnown := parsed.Load(sql)
	if !isKnown {
		form = template.Must(template.New("").Funcs(template.FuncMap{"literal": Literal, "list": Literals}).Funcs(functions).Parse(sql))
		parsed.Store(sql, form)
	}
	var filled strings.Builder
	if err := template.Must(form.(*template.Template).Clone()).Funcs(functions).Execute(&filled, data); err != nil {
		panic(err) // The templates are part of the binary.
	}
	return filled.String()
}

// fill fills one of a stage's files, with all its optional parts. The task is nil unless the stage goes by task.
func (st *stage) fill(sql string, t *scoring) string {
	return st.fillNeeded(sql, t, func(string) bool { return true })
}

// sharedQuery returns a query that a stage's files paste in, as a subquery. With it, a command reads records as the stage would.
func sharedQuery(name string) string {
	st := source().stage(path.Base(path.Dir(sqlIn("derived/*/" + name + ".sql")[0])))
	return "(" + st.fill(`{{template "`+name+`"}}`, nil) + ")"
}

// fillNeeded is fill with only the parts that have rows to work on. Planning the others would take longer than all the work of a small build.
// A file marks such a part with {{if exists "TABLE WHERE CONDITION"}}, and must give the same rows if the part is kept for nothing.
func (st *stage) fillNeeded(sql string, t *scoring, exists func(rows string) bool) string {
	return fill(st.fragments+sql, template.FuncMap{"exists": exists}, t)
}
