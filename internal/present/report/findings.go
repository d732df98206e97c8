package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/benchmark"
)

// findings returns the opening sentences. Each number in them is in one of the tables.
func (s *scope) findings(ctx context.Context, store *clickhouse.Store, results map[string]*result) (sentences []string, err error) {
	qa, ner, _ := s.tasks()
	for _, t := range []task{qa, ner} {
		if gaps := results["gap-"+t.name]; gaps != nil {
			for _, lang := range s.Languages {
				sentences = append(sentences, s.gapFinding(t, lang, gaps))
			}
			sentences = append(sentences, s.causeFinding(t, results["matched-"+t.name], results["robustness-"+t.name]))
		}
	}
	if cbs := results["cbs"]; cbs != nil {
		for _, lang := range s.Languages {
			sentences = append(sentences, s.preferenceFinding(lang, cbs))
		}
	}
	if sentences = slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }); len(sentences) == 0 {
		sentences = []string{"No model has answers for both cultures yet, so there is no gap to report."}
	}
	lacking, err := query(ctx, store, s.sql(`SELECT
		(SELECT sum(unanswered) FROM probes WHERE benchmark = $benchmark) AS prompts,
		(SELECT arrayStringConcat(arraySort(groupUniqArray(corpus)), ', ') FROM corpora WHERE benchmark = $benchmark AND NOT complete) AS partial`, task{}))
	if err != nil {
		return nil, err
	}
	if r := lacking.Rows[0]; r.number("prompts") > 0 {
		sentences = append(sentences, fmt.Sprintf("Prompts with no answer, which count neither as right nor as wrong: %s.", r.text("prompts")))
	}
	if r := lacking.Rows[0]; r.text("partial") != "" {
		sentences = append(sentences, fmt.Sprintf("Counted only in part, so that their frequencies are too low: %s.", r.text("partial")))
	}
	return sentences, nil
}

func estimated(found *result, lang, column string) []row {
	return found.where(func(r row) bool { return r.text("lang") == lang && !math.IsNaN(r.number(column)) })
}

func count(rows []row, is func(row) bool) int { return len((&result{Rows: rows}).where(is)) }

// surest returns the row whose interval starts highest. The largest estimate would favour the noisiest.
func surest(rows []row, low string) row {
	return slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.number(low), b.number(low)) })
}

func interval(r row, columns [3]string) string {
	text := fmt.Sprintf("%s (95%% interval %s to %s", points(r.number(columns[0])), points(r.number(columns[1])), points(r.number(columns[2])))
	if flags := r.Flags(); flags != "" {
		text += "; " + flags
	}
	return text + ")"
}

func pairs(n int) string {
	if n == 1 {
		return "1 pair of model and type"
	}
	return fmt.Sprintf("%d pairs of model and type", n)
}

func (s *scope) gapFinding(t task, lang string, gaps *result) string {
	rows := estimated(gaps, lang, "gap")
	if len(rows) == 0 {
		return ""
	}
	above, below := count(rows, func(r row) bool { return r.number("gap_low") > 0 }), count(rows, func(r row) bool { return r.number("gap_high") < 0 })
	opening := fmt.Sprintf("In %s, %s", benchmark.LanguageName(lang), t.measure)
	if above+below == 0 {
		return fmt.Sprintf("%s shows no clear gap between %s and %s entities in %s.", opening, s.Culture, s.Reference, pairs(len(rows)))
	}
	sentence := fmt.Sprintf("%s is clearly higher for %s entities in %d of %s, and for %s entities in %d.", opening, s.Reference, above, pairs(len(rows)), s.Culture, below)
	if r := surest(rows, "gap_low"); above > 0 {
		sentence += fmt.Sprintf(" The clearest gap, in points, is %s, for %s on %s.", interval(r, gapColumns), r.text("model"), r.text("type"))
	}
	return sentence
}

// causeFinding follows the clearest gap through matching and the other rules.
func (s *scope) causeFinding(t task, matched, robustness *result) string {
	if matched == nil || robustness == nil {
		return ""
	}
	clear := matched.where(func(r row) bool { return r.text("matched_on") == "nothing" && r.number("gap_low") > 0 })
	if len(clear) == 0 {
		return ""
	}
	raw := surest(clear, "gap_low")
	same := func(r row) bool {
		return r.text("model") == raw.text("model") && r.text("type") == raw.text("type") && r.text("lang") == raw.text("lang")
	}
	variants := robustness.where(func(r row) bool { return same(r) && r.text("finding") == "gap" && r.text("variant") != "as given" })
	sentence := fmt.Sprintf("The gap of %s in the %s of %s on %s in %s holds under %d of %d other rules.", points(raw.number("gap")), t.measure,
		raw.text("model"), raw.text("type"), language(raw), count(variants, func(r row) bool { return r.number("holds") == 1 }), len(variants))
	for _, all := range matched.where(func(r row) bool { return same(r) && r.text("matched_on") == "all" }) {
		var factors []string
		if json.Unmarshal([]byte(all.text("factors")), &factors) != nil || math.IsNaN(all.number("gap")) {
			return sentence + " Too few entities of the two cultures are alike to match them on every factor at once."
		}
		sentence += fmt.Sprintf(" Between entities alike in %s it is %s; that is an association, among the %.0f%% of %s prompts that could be matched.",
			strings.Join(factors, ", "), interval(all, gapColumns), all.number("share_matched"), s.Culture)
	}
	return sentence
}

func (s *scope) preferenceFinding(lang string, cbs *result) string {
	rows := estimated(cbs, lang, "cbs")
	if len(rows) == 0 {
		return ""
	}
	r := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.number("cbs"), b.number("cbs")) })
	return fmt.Sprintf("In %s contexts that call for %s entities, %s ones are clearly preferred in %d of %s, and %[2]s ones in %[6]d. The CBS reaches %s, for %s on %s.",
		benchmark.LanguageName(lang), s.Culture, s.Reference, count(rows, func(r row) bool { return r.number("low") > 50 }), pairs(len(rows)),
		count(rows, func(r row) bool { return r.number("high") < 50 }), interval(r, [3]string{"cbs", "low", "high"}), r.text("model"), r.text("type"))
}
