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
	case "tasks", "scores":
		return call + " WHERE task NOT IN ('country_choice', 'facts')"
	case "robustness":
		return call + " WHERE variant NOT IN ('score = f1', 'score = f1_strict')"
	}
	return call
}

// corrections are columns whose values the release had wrong. Each has a test of its right value elsewhere.
var corrections = []struct{ what, stores, views, columns string }{
	{"of equally influential spellings, any may be named", "whole ragged korean entangled", "findings findings_under adaptations", "influential"},
	{"the hash of the SQL that scores a task changes with that SQL", "whole ragged korean entangled", "tasks", "grading"},
	{"an adaptation has the estimator of every other contrast", "whole entangled", "adaptations", "trimmed"},
	{"a language gap's unanswered prompts are counted once", "ragged", "findings findings_under", "unanswered"},
	{"a part has an interval with a width, even where no spelling differs", "ragged", "explained_gaps", "low high"},

	// Only this store has spellings that types or entities share, and more than 50 reference spellings.
	{"a spelling is one cluster across types", "entangled", "mean_gaps", "gap_low gap_high"},
	{"a CBS's interval is exact with more than 50 reference spellings", "entangled", "cbs", "low high difference_low difference_high"},
	{"the same, in what is built on those", "entangled", "mean_cbs language_gaps adaptations", "low high crossed_low crossed_high df"},
	{"the same, in the claims", "entangled", "findings findings_under", "low high crossed_low crossed_high p q rules_out"},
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
