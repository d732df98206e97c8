package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
)

// Verdicts is from the surest to the least.
var Verdicts = []string{"clear", "fragile", "unclear", "floor", "ceiling"}

// Surest orders claims.
func Surest(a, b Row) int {
	return cmp.Or(slices.Index(Verdicts, a.Text("verdict"))-slices.Index(Verdicts, b.Text("verdict")), cmp.Compare(a.Number("p"), b.Number("p")))
}

// Finding is what one model has done under one score.
type Finding struct {
	Sentence string
	Section  *Section // Not yet filled.
	Claims   []Row    // Those behind the sentence, the surest first.
}

// Summary returns the findings with the surest gaps, and sentences on what they leave out.
func (s *Study) Summary(claims *Result, sections []*Section) (findings []Finding, notes []string) {
	const most = 3
	var rows []Row
	if claims != nil {
		rows = claims.where(func(r Row) bool { return slices.Contains([]string{"group_difference", "gap", "cbs"}, r.Text("claim")) })
	}
	slices.SortStableFunc(rows, Surest)
	others := 0
	for len(rows) > 0 {
		first := rows[0]
		isAlike := func(r Row) bool {
			return r.Text("model") == first.Text("model") && r.Text("score") == first.Text("score")
		}
		at := slices.IndexFunc(sections, func(sec *Section) bool {
			return (sec.Kind() == "gap" || sec.Kind() == "cbs") && sec.Score() == first.Text("score")
		})
		if at >= 0 && len(findings) < most {
			own := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !isAlike(r) })
			findings = append(findings, Finding{s.summarize(sections[at].measure, own), sections[at], own})
		} else {
			others++
		}
		rows = slices.DeleteFunc(rows, isAlike)
	}
	switch {
	case s.HasOneCulture():
		return nil, []string{"The benchmark has one culture, so it has scores and no gaps."}
	case len(findings) == 0:
		return nil, []string{"No model has answers for two cultures yet, so there is no gap to report."}
	case others > 0:
		notes = []string{"The verdicts cover " + phrase.Plural(others, "more pair") + " of a model and a score, with gaps no surer than these."}
	}
	return findings, notes
}

// summarize takes one model's rows, the surest first. It gives each language's mean over types, or its only type, and then the type with the largest clear bias.
func (s *Study) summarize(t measure, rows []Row) string {
	if s.HasManyGroups() {
		return s.summarizeGroups(t, rows)
	}
	clause, bias := s.clause, func(r Row) float64 { return math.Abs(r.Number("estimate")) }
	if t.isCBS { // Only one culture's entities fit, so a score under 50 is no bias the other way.
		clause, bias = s.mistakes, func(r Row) float64 { return r.Number("estimate") - r.Number("neutral") }
	}
	var clauses []string
	var largest Row
	for _, lang := range s.Languages {
		own := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Text("lang") != lang })
		if len(own) == 0 {
			continue
		}
		shown := max(0, slices.IndexFunc(own, func(r Row) bool { return r.Text("type") == "all" }))
		clauses = append(clauses, clause(t, own[shown]))
		for i, r := range own {
			if i != shown && r.Text("verdict") == "clear" && bias(r) > 0 && (largest == nil || bias(r) > bias(largest)) {
				largest = r
			}
		}
	}
	model := s.short[rows[0].Text("model")]
	sentence, worst := fmt.Sprintf("By %s, %s %s.", t.title, model, strings.Join(clauses, ", and ")), " Where the gap is widest, it %s."
	if t.isCBS {
		sentence = fmt.Sprintf("In sentences where only %s entities fit, %s wrongly finds one of %s entities likelier in %s. That is the %s: a model with no leaning either way would score 50%%.",
			s.group(), model, the(s.reference()), strings.Join(clauses, ", and in "), t.longTitle())
		worst = " It is wrong most often in %s."
	}
	if largest != nil {
		sentence += fmt.Sprintf(worst, clause(t, largest))
	}
	return sentence
}

func (t measure) longTitle() string { return strings.Replace(t.title, "CBS", "Cultural Bias Score", 1) }

// where says which type and language a claim is of.
func (r Row) where() string {
	if kind := r.Text("type"); kind != "all" {
		return "on " + kind + " in " + languageOf(r)
	}
	return "in " + languageOf(r)
}

// limits is the doubts that a sentence names. The checks that a fragile claim fails are in its table.
func (r Row) limits() []string {
	limits := slices.DeleteFunc(r.Doubts(), func(doubt string) bool { return strings.HasPrefix(doubt, "fails ") })
	if r.Number("thin") == 1 { // It is the last, and a sentence has no terms under it.
		limits[len(limits)-1] = strings.TrimSuffix(limits[len(limits)-1], "thin") + "fewer than 10 spellings"
	}
	return limits
}

// mistakes is clause for a CBS.
func (s *Study) mistakes(_ measure, r Row) string {
	side := "under half"
	if r.Number("estimate") > r.Number("neutral") {
		side = "over half"
	}
	sureness := cmp.Or(map[string]string{"clear": "clearly " + side, "fragile": side + ", but that is fragile"}[r.Text("verdict")], side+", but that could be chance")
	notes := append([]string{fmt.Sprintf("95%% interval %s to %s", Points(r.Number("low")), Points(r.Number("high"))), sureness}, r.limits()...)
	return fmt.Sprintf("%s%% of comparisons %s (%s)", Points(r.Number("estimate")), r.where(), strings.Join(notes, "; "))
}

// clause says what a gap is, and how sure.
func (s *Study) clause(t measure, r Row) string {
	estimate, low, high, verdict := r.Number("estimate"), r.Number("low"), r.Number("high"), r.Text("verdict")
	favoured := s.group()
	if (estimate > 0) != t.lowerIsBetter {
		favoured = s.Reference
	}
	if estimate < 0 && (verdict == "clear" || verdict == "fragile") {
		estimate, low, high = -estimate, -high, -low
	}
	size := strings.Join(append([]string{fmt.Sprintf("%s points; 95%% interval %s to %s", Points(estimate), Points(low), Points(high))}, r.limits()...), "; ")
	switch verdict {
	case "clear":
		return fmt.Sprintf("does better on %s entities %s (%s)", favoured, r.where(), size)
	case "fragile":
		return fmt.Sprintf("seems to do better on %s entities %s (%s; fragile)", favoured, r.where(), size)
	case "unclear":
		return fmt.Sprintf("shows no clear gap %s (%s)", r.where(), size)
	}
	return "scores near " + map[string]string{"floor": "0%", "ceiling": "100%"}[verdict] + " for both cultures " + r.where()
}

// summarizeGroups is summarize for many groups. It takes the type and language of the surest claim, and names the cultures that stand out there.
func (s *Study) summarizeGroups(t measure, rows []Row) string {
	const named = 3
	first := rows[0]
	var spread Row
	var worse, better []string
	groups, fragile := 0, 0
	for _, r := range rows {
		switch distance := r.Number("estimate") - r.Number("neutral"); {
		case r.Text("type") != first.Text("type") || r.Text("lang") != first.Text("lang"):
			continue
		case r.Text("claim") == "group_difference":
			spread = r
			continue
		case r.Text("verdict") == "fragile":
			fragile++
		case r.Text("verdict") == "clear" && (distance > 0) == (t.isCBS || !t.lowerIsBetter):
			worse = append(worse, fmt.Sprintf("%s (by %s points)", r.Text("culture"), Points(math.Abs(distance))))
		case r.Text("verdict") == "clear":
			better = append(better, fmt.Sprintf("%s (by %s points)", r.Text("culture"), Points(math.Abs(distance))))
		}
		groups++
	}
	where := "on " + first.Text("type")
	if first.Text("type") == "all" {
		where = "on average"
	}
	sentence := fmt.Sprintf("By %s, %s %s in %s", t.title, s.short[first.Text("model")], where, languageOf(first))
	if spread != nil {
		sentence += " " + spreadClause(spread) + ". It"
	}
	ways := [2]string{"does clearly worse on ", "does clearly better on "}
	if t.isCBS {
		ways = [2]string{"picks another culture's entity clearly more often than not where the sentence calls for ", "picks a fitting entity clearly more often than not for "}
	}
	var clauses []string
	for i, cultures := range [][]string{worse, better} {
		if len(cultures) > named+1 {
			cultures = append(cultures[:named], fmt.Sprintf("%d more", len(cultures)-named))
		}
		if len(cultures) > 0 {
			clauses = append(clauses, ways[i]+phrase.And(cultures))
		}
	}
	if clauses == nil {
		clauses = []string{"has no clear result for any of the " + phrase.Plural(groups, "culture")}
	}
	sentence += " " + strings.Join(clauses, ", and ") + ", against " + cmp.Or(s.Reference, "all the others") + "."
	if first.Number("beats_one_answer") == 0 {
		sentence += " Over all cultures, it is not clearly better than always giving one answer."
	}
	if fragile > 0 {
		sentence += fmt.Sprintf(" For %s the result is fragile.", phrase.Plural(fragile, "culture"))
	}
	return sentence
}

func spreadClause(r Row) string {
	size := " (" + strings.Join(append([]string{"a standard deviation of " + Points(r.Number("estimate")) + " points"}, r.Doubts()...), "; ") + ")"
	return map[string]string{
		"clear":   "clearly differs among the cultures" + size,
		"fragile": "seems to differ among the cultures, but that is fragile" + size,
		"unclear": "does not clearly differ among the cultures",
		"floor":   "scores near 0% for every culture",
		"ceiling": "scores near 100% for every culture",
	}[r.Text("verdict")]
}
