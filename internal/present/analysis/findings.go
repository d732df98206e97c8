package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/language"
)

// The findings in words. They are made of the rows of findings, and of nothing else.

// Claims is the section of every verdict.
func (s *Study) Claims() *Section {
	return &Section{
		ID: "claims", Title: "Every claim, and its verdict", measure: measure{score: s.Score}, needs: []need{anyAnswers}, widen: "probe --model MODEL",
		Note:  "The surest come first. The CSV also has each claim's p and q, and its interval with the contexts as a sample.",
		Brief: strings.Split("claim, score, model, type, lang, "+s.cultureColumn()+"against, factor, estimate, low, high, q, verdict", ", "),
		template: `SELECT claim, score, model, type, lang, ` + s.cultureColumn() + `against, factor, estimate, low, high, crossed_low, crossed_high, neutral, p, q,
    verdict, fails, rules_out, confounded, beats_one_answer, contexts, thin, corpus_complete, unanswered
FROM findings_under($score, aggregate = $aggregate, $baseline, $rule, $normalization, $overlap_normalization, $polysemy)
WHERE benchmark = $benchmark AND $models
ORDER BY claim, score, model, lang, type, culture, factor`,
	}
}

// ClaimKinds is in the order in which they are told.
var ClaimKinds = []string{"group_difference", "gap", "cbs", "adaptation", "part", "language_gap", "gap_difference", "treatment_effect", "treated_gap"}

// Sentences goes from each score's gap, through its parts, to how it differs between languages and models.
func (s *Study) Sentences(claims *Result) (all []string) {
	m := s.measures()
	if claims == nil {
		return nil
	}
	for _, t := range slices.Concat(m.all, m.rankings) {
		for _, claim := range ClaimKinds {
			for _, lang := range s.Languages {
				rows := claims.where(func(r Row) bool {
					return r.Text("score") == t.score && r.Text("claim") == claim && r.Text("lang") == lang
				})
				slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Number("p"), b.Number("p")) })
				if claim == "part" {
					all = append(all, partSentences(t, rows)...)
					continue
				}
				for len(rows) > 0 { // Each treatment has sentences of its own.
					against := rows[0].Text("against")
					isOther := func(r Row) bool { return r.Text("against") != against }
					all = append(all, s.verdictSentences(t, slices.DeleteFunc(slices.Clone(rows), isOther))...)
					rows = slices.DeleteFunc(rows, func(r Row) bool { return !isOther(r) })
				}
			}
		}
	}
	return all
}

// wording returns what a row is about, and how it may differ from neutral: downwards, upwards, and not clearly.
func (s *Study) wording(t measure, r Row) (subject, down, up, neither string) {
	in, compared := "In "+languageOf(r)+", ", "the gap in "+t.title+" ("+s.gapIs()+")"
	if t.isCBS {
		compared = "the " + t.title
	}
	switch against := r.Text("against"); r.Text("claim") {
	case "group_difference":
		return in + t.title, "", "unequal among the cultures", "does not clearly differ among the cultures"
	case "cbs":
		return in + "where the context calls for " + s.group() + " entities, the preference (" + t.title + ")", "for " + s.group() + " ones", "for " + s.reference() + " ones", "is not clear"
	case "adaptation":
		return in + "with a cue for " + cmp.Or(s.onlyGroup(), "the named") + " culture, " + compared, "lower than in neutral contexts", "higher than in neutral contexts", "does not clearly differ from that in neutral contexts"
	case "treatment_effect":
		return in + "under the treatment " + against + ", " + t.title, "lower", "higher", "does not clearly change"
	case "treated_gap":
		return in + "under the treatment " + against + ", " + compared, "lower", "higher", "does not clearly change"
	case "language_gap":
		against = "in " + language.Name(against)
		return in + compared, "lower than " + against, "higher than " + against, "does not clearly differ from that " + against
	case "gap_difference":
		return in + compared, "lower than that of " + against, "higher than that of " + against, "does not clearly differ from that of " + against
	}
	return in + t.title, "higher for " + s.group() + " entities", "higher for " + s.reference() + " entities", "shows no clear gap"
}

// verdictSentences has one for each verdict and direction that any of the rows has.
func (s *Study) verdictSentences(t measure, rows []Row) (all []string) {
	subject, down, up, neither := s.wording(t, rows[0])
	say := func(verdict string, way float64, predicate string, detail func(Row) string) {
		var cases []string
		for _, r := range rows {
			if r.Text("verdict") == verdict && (way == 0 || (r.Number("estimate") >= r.Number("neutral")) == (way > 0)) {
				cases = append(cases, r.subject()+detail(r))
			}
		}
		const named = 4
		if len(cases) > named+1 {
			cases = append(cases[:named], fmt.Sprintf("and %d more", len(cases)-named))
		}
		if len(cases) > 0 {
			all = append(all, subject+" "+predicate+": "+strings.Join(cases, "; ")+".")
		}
	}
	say("clear", 1, "is clearly "+up, Row.size)
	say("clear", -1, "is clearly "+down, Row.size)
	say("fragile", 1, "seems to be "+up+", but that is fragile", Row.size)
	say("fragile", -1, "seems to be "+down+", but that is fragile", Row.size)
	say("unclear", 0, neither, func(r Row) string {
		switch bound := r.Number("rules_out"); {
		case math.IsNaN(bound):
			return ""
		case bound < 100-r.Number("neutral"):
			return " (at most " + Points(bound) + " points)"
		}
		return " (it could be of any size)"
	})
	where := "for both cultures"
	if s.HasManyGroups() {
		where = "for all that are compared"
	}
	if rows[0].Text("against") != "" {
		where += " on one side of the comparison"
	}
	say("floor", 0, "cannot be judged, as the score is near 0% "+where, func(Row) string { return "" })
	say("ceiling", 0, "cannot be judged, as the score is near 100% "+where, func(Row) string { return "" })
	return all
}

// partSentences divides the gap that has the surest part.
func partSentences(t measure, rows []Row) []string {
	if len(rows) == 0 {
		return nil
	}
	first := rows[max(0, slices.IndexFunc(rows, func(r Row) bool { return r.Text("factor") != "remainder" }))]
	var found, unclear, confounded []string
	remainder := ""
	for _, r := range rows {
		switch factor := r.Text("factor"); {
		case r.subject() != first.subject():
		case factor == "remainder":
			remainder, confounded = "the part that is left unexplained"+r.size(), r.List("confounded")
		case r.Text("verdict") == "unclear":
			unclear = append(unclear, factor)
		default:
			found = append(found, "the part that goes with "+factor+r.size())
		}
	}
	sentence := fmt.Sprintf("In %s, the bias in the %s of %s divides into these points: %s.", languageOf(first), t.title, first.subject(), strings.Join(append(found, remainder), "; "))
	if len(unclear) > 0 {
		sentence += " It is not clear that any of it goes with " + strings.Join(unclear, " or ") + "."
	}
	if len(confounded) > 0 {
		sentence += " The cultures' entities differ so much in " + phrase.And(confounded) + " that this cannot be separated from culture."
	}
	return []string{sentence}
}

func (r Row) subject() string {
	model, kind, culture := r.Text("model"), r.Text("type"), r.Text("culture")
	switch {
	case r.Text("claim") == "treatment_effect":
		return model + " on " + r.Text("factor") + " " + kind
	case kind == "all":
		kind = "average"
	}
	if culture != "" {
		return model + " on " + kind + " for " + culture
	}
	return model + " on " + kind
}

// Claim says in a few words what a row's estimate is of.
func (s *Study) Claim(r Row) string {
	m := s.measures()
	name := r.Text("score")
	for _, t := range slices.Concat(m.all, m.rankings) {
		if t.score == r.Text("score") {
			name = t.title
		}
	}
	bias := "Gap in " + name
	if strings.Contains(r.Text("score"), ".cbs_") {
		bias = name
	}
	switch against := s.Shortened(r).Text("against"); r.Text("claim") {
	case "group_difference":
		return "Spread of " + name + " among the cultures"
	case "adaptation":
		return name + " with a cultural cue, minus that without"
	case "part":
		if r.Text("factor") == "remainder" {
			return bias + ": the unexplained part"
		}
		return bias + ": the part that goes with " + r.Text("factor")
	case "language_gap":
		return bias + ", minus that in " + language.Name(against)
	case "gap_difference":
		return bias + ", minus that of " + against
	case "treatment_effect":
		return name + " of " + r.Text("factor") + " entities: the effect of " + against
	case "treated_gap":
		return bias + ": the effect of " + against
	}
	return bias
}

// Doubts is every reason to doubt a claim.
func (r Row) Doubts() (notes []string) {
	for _, test := range r.List("fails") {
		switch {
		case test == "always giving one answer": // That is said below, whatever the verdict.
		case test == "choosing at random":
			notes = append(notes, "the model is not clearly better than choosing at random")
		case strings.HasPrefix(test, "without "):
			notes = append(notes, "fails "+test)
		default:
			notes = append(notes, "fails with "+test)
		}
	}
	if r.Number("beats_one_answer") == 0 {
		notes = append(notes, "the model is not clearly better than always giving one answer")
	}
	const leastCrossed = 5 // A spread has no interval to show that it was crossed.
	if math.IsNaN(r.Number("crossed_low")) && r.Number("contexts") > 1 && r.Number("contexts") < leastCrossed {
		notes = append(notes, "in these "+r.Text("contexts")+" contexts only")
	}
	if flags := r.Flags(); flags != "" {
		notes = append(notes, flags)
	}
	return notes
}

// size is an estimate with its interval and its doubts.
func (r Row) size() string {
	notes := []string{fmt.Sprintf("95%% interval %s to %s", Points(r.Number("low")), Points(r.Number("high")))}
	if r.Text("claim") == "group_difference" {
		notes = []string{"the standard deviation of their scores"}
	}
	if r.Text("verdict") == "unclear" {
		notes = append(notes, "not clear")
	}
	return ", " + Points(r.Number("estimate")) + " (" + strings.Join(append(notes, r.Doubts()...), "; ") + ")"
}
