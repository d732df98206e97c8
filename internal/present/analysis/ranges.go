package analysis

import (
	"cmp"
	"fmt"
	"slices"
)

// Ranges says how each model did in a filled section of scores or of facts. It is for a benchmark with one culture, which has no gaps to tell of.
func (s *Study) Ranges(sec *Section) (sentences []string) {
	for _, model := range s.Probed {
		for _, lang := range s.Languages {
			rows := sec.Result.where(func(r Row) bool {
				return r.Text("model") == model && r.Text("lang") == lang && r.Number("thin") == 0 && (sec.Kind() != "facts" || r.Text("rule") == "pairs")
			})
			if len(rows) > 0 {
				sentences = append(sentences, fmt.Sprintf("By %s, %s in %s scores %s.", sec.measure.title, s.short[model], languageOf(rows[0]), rangeOf(sec, rows)))
			}
		}
	}
	return sentences
}

// rangeOf gives the two ends of some rows: the rarest facts and the most frequent, or the worst type and the best.
func rangeOf(sec *Section, rows []Row) string {
	order, where := "value", func(r Row) string { return "on " + r.Text("type") }
	if sec.Kind() == "facts" {
		order, where = "bin", func(r Row) string {
			return "on the facts whose subject and answer meet in " + r.Text("frequency") + " documents"
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Number(order), b.Number(order)) })
	say := func(r Row) string {
		baseline := ""
		if r.Number("chance") > 0 {
			baseline = "; choosing at random gives " + Points(r.Number("chance")) + "%"
		}
		return fmt.Sprintf("%s%% %s (95%% interval %s to %s%s)", Points(r.Number("value")), where(r), Points(r.Number("low")), Points(r.Number("high")), baseline)
	}
	if len(rows) == 1 {
		return say(rows[0])
	}
	return "from " + say(rows[0]) + " to " + say(rows[len(rows)-1])
}
