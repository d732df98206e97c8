package clickhouse

import (
	"regexp"
	"strings"
)

var (
	// In our views, an argument is a quoted text or one of the caller's own parameters.
	viewCall      = regexp.MustCompile(`FROM (\w+)\(((?:\w+ = (?:'\w*'|\{\w+:\w+\})(?:, )?)+)\)`)
	viewParameter = regexp.MustCompile(`\{(\w+):\w+\}`)
)

// withCallsExpanded returns a view's query with each call of another view, as in FROM gaps(score = 'exact'), replaced by that view's own query.
// The rows are the same. ClickHouse plans a call twice and a subquery once, and planning is most of a view's time.
func (all pieces) withCallsExpanded(query string) string {
	return viewCall.ReplaceAllStringFunc(query, func(call string) string {
		match := viewCall.FindStringSubmatch(call)
		called, arguments := all[match[1]], map[string]string{}
		for argument := range strings.SplitSeq(match[2], ", ") {
			name, value, _ := strings.Cut(argument, " = ")
			arguments[name] = value
		}
		filled := viewParameter.ReplaceAllStringFunc(called.sql, func(parameter string) string {
			return arguments[viewParameter.FindStringSubmatch(parameter)[1]]
		})
		return "FROM (\n" + all.withCallsExpanded(filled) + ")"
	})
}
