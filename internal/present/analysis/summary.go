package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
)

// Method says how to read a verdict.
const Method = "Estimates are in points, and “on average” is over types. A claim is clear if it stands once the number of claims is allowed for (a false-discovery " +
	"rate of 5%), and also under the other scoring rules, with the contexts as a sample, and without its three most influential spellings, and if the model does better than guessing. One that fails any of those is fragile. " +
	"Elsewhere an interval is clustered by spelling and takes the contexts as fixed, and one in twenty misses by chance. An estimate is thin if it rests on fewer than 10 spellings."

// Verdicts is from the surest to the least.
var Verdicts = []string{"clear", "fragile", "unclear", "floor", "ceiling"}

// Surest orders claims.
func Surest(a, b Row) int {
	return cmp.Or(slices.Index(Verdicts, a.Text("verdict"))-slices.Index(Verdicts, b.Text("verdict")), cmp.Compare(a.Number("p"), b.Number("p")))
}

// Summary has a few sentences on each of the pairs of a model and a score that have the surest gaps. headline is the section of the first.
func (s *Study) Summary(claims *Result, sections []*Section) (sentences []string, headline *Section) {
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
		if at >= 0 && len(sentences) < most {
			sentences = append(sentences, s.summarize(sections[at].measure, slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !isAlike(r) })))
			headline = cmp.Or(headline, sections[at])
		} else {
			others++
		}
		rows = slices.DeleteFunc(rows, isAlike)
	}
	switch {
	case s.HasOneCulture():
		return []string{"The benchmark has one culture, so it has scores and no gaps."}, nil
	case len(sentences) == 0:
		return []string{"No model has answers for two cultures yet, so there is no gap to report."}, nil
	case others > 0:
		sentences = append(sentences, "The verdicts cover "+phrase.Plural(others, "more pair")+" of a model and a score, with gaps no surer than these.")
	}
	return sentences, headline
}

// summarize takes one model's rows, the surest first. It gives each language's mean over types, or its only type, and then the type with the largest clear gap.
func (s *Study) summarize(t measure, rows []Row) string {
	if s.HasManyGroups() {
		return s.summarizeGroups(t, rows)
	}
	var clauses []string
	var largest Row
	distance := func(r Row) float64 { return math.Abs(r.Number("estimate") - r.Number("neutral")) }
	for _, lang := range s.Languages {
		own := slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return r.Text("lang") != lang })
		if len(own) == 0 {
			continue
		}
		shown := max(0, slices.IndexFunc(own, func(r Row) bool { return r.Text("type") == "all" }))
		clauses = append(clauses, s.clause(t, own[shown]))
		for i, r := range own {
			if i != shown && r.Text("verdict") == "clear" && (largest == nil || distance(r) > distance(largest)) {
				largest = r
			}
		}
	}
	name := t.title
	if t.isCBS {
		name = strings.Replace(name, "CBS", "Cultural Bias Score", 1) + " (50 is no preference)"
	}
	sentence := fmt.Sprintf("By %s, %s %s.", name, s.short[rows[0].Text("model")], strings.Join(clauses, ", and "))
	if largest != nil {
		sentence += " Its largest clear result: it " + s.clause(t, largest) + "."
	}
	return sentence
}

func (s *Study) clause(t measure, r Row) string {
	where := "in " + languageOf(r)
	if kind := r.Text("type"); kind != "all" {
		where = "on " + kind + " " + where
	}
	estimate, low, high := r.Number("estimate"), r.Number("low"), r.Number("high")
	favoured := s.group()
	if (estimate > r.Number("neutral")) == (t.isCBS || !t.lowerIsBetter) {
		favoured = s.Reference
	}
	verdict := r.Text("verdict")
	if !t.isCBS && estimate < 0 && (verdict == "clear" || verdict == "fragile") {
		estimate, low, high = -estimate, -high, -low
	}
	size := fmt.Sprintf(" (%s; 95%% interval %s to %s", Points(estimate)+map[bool]string{false: " points"}[t.isCBS], Points(low), Points(high))
	for _, doubt := range r.Doubts() {
		if !strings.HasPrefix(doubt, "fails ") {
			size += "; " + doubt
		}
	}
	do, does, whom := "do better on ", "does better on ", favoured+" entities "+where
	if t.isCBS {
		do, does = "prefer ", "prefers "
	}
	switch verdict {
	case "clear":
		return does + whom + size + ")"
	case "fragile":
		return "seems to " + do + whom + size + "; fragile)"
	case "unclear":
		return "shows no clear " + map[bool]string{true: "preference ", false: "gap "}[t.isCBS] + where + size + ")"
	}
	return "scores near " + map[string]string{"floor": "0%", "ceiling": "100%"}[verdict] + " for both cultures " + where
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
		ways = [2]string{"clearly disfavours ", "clearly favours "}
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
