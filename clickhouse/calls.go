package clickhouse

import (
	"regexp"
	"strings"
)

// In a call that can be expanded, each argument is a quoted text, a whole number, or one of the caller's own parameters.
const argumentPattern = `(\w+) = ('(?:[^'\\]|\\.)*'|\d+|\{\w+:\w+\})`

var (
	// Comments and quoted texts are matched too, so that nothing inside them is taken for a call.
	viewCall      = regexp.MustCompile(`--.*|'(?s:[^'\\]|\\.)*'|FROM (\w+)\(((?:\s*` + argumentPattern + `,?)+)\)`)
	viewArgument  = regexp.MustCompile(argumentPattern)
	viewParameter = regexp.MustCompile(`\{(\w+):\w+\}`)
)

// WithCallsExpanded returns a query with each call of a view, as in FROM gaps(score = 'exact'), replaced by that view's own query.
// The rows are the same. ClickHouse plans a call twice and a subquery once, and planning is much of a view's time.
func WithCallsExpanded(query string) string {
	return viewCall.ReplaceAllStringFunc(query, func(call string) string {
		match := viewCall.FindStringSubmatch(call)
		called, isView := source().pieces[match[1]]
		if !isView || strings.Contains(called.sql, "{{") {
			return call
		}
		arguments := map[string]string{}
		for _, argument := range viewArgument.FindAllStringSubmatch(match[2], -1) {
			arguments[argument[1]] = argument[2]
		}
		filled := viewParameter.ReplaceAllStringFunc(called.sql, func(parameter string) string {
			return arguments[viewParameter.FindStringSubmatch(parameter)[1]]
		})
		return "FROM (\n" + WithCallsExpanded(filled) + ")"
	})
}
