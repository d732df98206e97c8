package clickhouse_test

import (
	"slices"
	"strings"
)

// This file has every way in which the views may differ from the last release's. CHANGELOG.md lists each of them.

// asReleased returns what to read in place of a call, so that its rows are those that the release had.
func asReleased(view, call string) string {
	switch view {
	case "task_results", "treated_results":
		return "(SELECT * REPLACE (name AS score) FROM " + call + ")"
	case "robustness":
		return call + " WHERE variant != 'score = f1_strict'"
	}
	return call
}

// corrections are columns whose values the release had wrong. Each has a test of its right value elsewhere.
var corrections = []struct{ what, stores, views, columns string }{
	{"of equally influential spellings, any may be named", "whole ragged korean entangled", "findings findings_under", "influential"},
	{"the hash of the SQL that scores a task changes with that SQL", "whole ragged korean entangled", "tasks", "grading"},
}

func isCorrected(store, view, column string) bool {
	has := func(list, name string) bool { return slices.Contains(strings.Fields(list), name) }
	for _, c := range corrections {
		if has(c.stores, store) && has(c.views, view) && has(c.columns, column) {
			return true
		}
	}
	return false
}
