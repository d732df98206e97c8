package analysis

import (
	"slices"
	"strings"
	"testing"

	"caravan/clickhouse"
	"caravan/internal/present/render"
)

func TestRangesGoFromOneEndToTheOther(t *testing.T) {
	s := &Study{Probed: []string{"lab/m"}, short: map[string]string{"lab/m": "m"}, BenchmarkInfo: clickhouse.BenchmarkInfo{Languages: []string{"en"}}}
	result := &Result{}
	for _, line := range []string{"pairs 1 10-99 P1 20 0", "pairs -1 0 P2 55 0", "pairs 2 100-999 P3 99 1", "word 3 1k-10k P4 70 0"} {
		row := Row{"model": {Text: "lab/m"}, "lang": {Text: "en"}, "low": {Text: "1"}, "high": {Text: "2"}}
		for i, column := range []string{"rule", "bin", "frequency", "type", "value", "thin"} {
			row[column] = render.Cell{Text: strings.Fields(line)[i]}
		}
		result.Rows = append(result.Rows, row)
	}
	for id, want := range map[string]string{
		"scores-x": "from 20.0% on P1 (95% interval 1.0 to 2.0) to 70.0% on P4 (95% interval 1.0 to 2.0)",
		"facts-x": "from 55.0% on the facts whose subject and answer meet in 0 documents (95% interval 1.0 to 2.0) " +
			"to 20.0% on the facts whose subject and answer meet in 10-99 documents (95% interval 1.0 to 2.0)",
	} {
		got := s.Ranges(&Section{ID: id, Result: result, measure: measure{id: "x", title: "accuracy"}})
		if !slices.Equal(got, []string{"By accuracy, m in English scores " + want + "."}) {
			t.Errorf("%s: %q", id, got)
		}
	}
}
