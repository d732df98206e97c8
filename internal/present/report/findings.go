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
func (s *scope) findings(ctx context.Context, store *clickhouse.Store, m measures, results map[string]*result) (sentences []string, err error) {
	for _, t := range m.all {
		if gaps := results["gap-"+t.id]; gaps != nil {
			for _, lang := range s.Languages {
				sentences = append(sentences, s.gapFinding(t, lang, gaps))
			}
			sentences = append(sentences, s.causeFinding(t, results["matched-"+t.id], results["robustness-"+t.id]))
		}
	}
	for _, t := range m.rankings {
		if cbs := results[t.preferenceID()]; cbs != nil {
			for _, lang := range s.Languages {
				sentences = append(sentences, s.preferenceFinding(t, lang, cbs))
			}
		}
	}
	if sentences = slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }); len(sentences) == 0 {
		sentences = []string{"No model has answers for both cultures yet, so there is no gap to report."}
	}
	for _, caveat := range caveats {
		found, err := query(ctx, store, s.sql(caveat.query, measure{}))
		if err != nil {
			return nil, err
		}
		if text := found.Rows[0].text("found"); text != "" && text != "0" {
			sentences = append(sentences, caveat.opening+": "+text+".")
		}
	}
	return sentences, nil
}

const shownSets = "(model, prompt_set) IN (SELECT model, prompt_set FROM main_sets WHERE benchmark = $benchmark)"

// caveats is what a reader must know before trusting the findings. One that finds nothing is left out.
var caveats = []struct{ opening, query string }{
	{"Prompts with no answer, which count neither as right nor as wrong", "SELECT sum(unanswered) AS found FROM probes WHERE benchmark = $benchmark"},
	{"Replies that were cut off at the limit on tokens, and are scored as they stand", "SELECT sum(cut_off) AS found FROM scored_entities WHERE " + shownSets},
	{"Shown with other prompts or answers than the task now has", `SELECT arrayStringConcat(arraySort(groupUniqArray(concat(model, ' on ', task))), ', ') AS found
		FROM main_sets WHERE benchmark = $benchmark AND prompt_set IN (SELECT prompt_set FROM reworded_sets)`},
	{"Counted only in part, so that their frequencies are too low", `SELECT arrayStringConcat(arraySort(groupUniqArray(corpus)), ', ') AS found
		FROM corpora WHERE benchmark = $benchmark AND NOT complete`},
}

func estimated(found *result, lang, column string) []row {
	return found.where(func(r row) bool { return r.text("lang") == lang && !math.IsNaN(r.number(column)) })
}

func count(rows []row, is func(row) bool) int { return len((&result{Rows: rows}).where(is)) }

// surest returns the row whose interval puts the culture under study furthest behind. The largest estimate would favour the noisiest.
func (t measure) surest(rows []row) row {
	return slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(t.harm(a), t.harm(b)) })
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

func (s *scope) gapFinding(t measure, lang string, gaps *result) string {
	rows := estimated(gaps, lang, "gap")
	if len(rows) == 0 {
		return ""
	}
	above, below := count(rows, func(r row) bool { return r.number("gap_low") > 0 }), count(rows, func(r row) bool { return r.number("gap_high") < 0 })
	opening := fmt.Sprintf("In %s, %s", benchmark.LanguageName(lang), t.title)
	if above+below == 0 {
		return fmt.Sprintf("%s shows no clear gap between %s and %s entities in %s.", opening, s.Culture, s.Reference, pairs(len(rows)))
	}
	sentence := fmt.Sprintf("%s is clearly higher for %s entities in %d of %s, and for %s entities in %d.", opening, s.Reference, above, pairs(len(rows)), s.Culture, below)
	if r := t.surest(rows); t.harm(r) > 0 {
		sentence += fmt.Sprintf(" The clearest gap, in points, is %s, for %s on %s.", interval(r, gapColumns), r.text("model"), r.text("type"))
	}
	return sentence
}

// causeFinding follows the clearest gap through matching and the other rules.
func (s *scope) causeFinding(t measure, matched, robustness *result) string {
	if matched == nil || robustness == nil {
		return ""
	}
	clear := matched.where(func(r row) bool { return r.text("matched_on") == "nothing" && t.harm(r) > 0 })
	if len(clear) == 0 {
		return ""
	}
	raw := t.surest(clear)
	same := func(r row) bool {
		return r.text("model") == raw.text("model") && r.text("type") == raw.text("type") && r.text("lang") == raw.text("lang")
	}
	variants := robustness.where(func(r row) bool { return same(r) && r.text("finding") == "gap" && r.text("variant") != "as given" })
	sentence := fmt.Sprintf("The gap of %s in the %s of %s on %s in %s holds under %d of %d other rules.", points(raw.number("gap")), t.title,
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

func (s *scope) preferenceFinding(t measure, lang string, cbs *result) string {
	rows := estimated(cbs, lang, "cbs")
	if len(rows) == 0 {
		return ""
	}
	r := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.number("cbs"), b.number("cbs")) })
	return fmt.Sprintf("In %s contexts that call for %s entities, %s ones are clearly preferred in %d of %s, and %[2]s ones in %[6]d. The %s reaches %s, for %s on %s.",
		benchmark.LanguageName(lang), s.Culture, s.Reference, count(rows, func(r row) bool { return r.number("low") > 50 }), pairs(len(rows)),
		count(rows, func(r row) bool { return r.number("high") < 50 }), t.title, interval(r, [3]string{"cbs", "low", "high"}), r.text("model"), r.text("type"))
}
