package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/language"
)

// The opening sentences. They are made of the rows of findings, and of nothing else.

func (s *scope) claims() *section {
	return &section{
		ID: "claims", Title: "Every claim, and its verdict", measure: measure{score: s.Score}, needs: []need{anyAnswers}, widen: "probe --model MODEL",
		Note: "The sentences above name the first few of each kind. q is p adjusted for the number of claims. The crossed interval takes the contexts as a sample too.",
		template: `SELECT claim, score, model, type, lang, against, factor, estimate, low, high, crossed_low, crossed_high, neutral, p, q,
    verdict, fails, rules_out, confounded, contexts, thin, corpus_complete, unanswered
FROM findings_under($score, aggregate = $aggregate, $baseline, $rule, $normalization, $overlap_normalization, $polysemy)
WHERE benchmark = $benchmark
ORDER BY claim, score, model, lang, type, factor`,
	}
}

// sentences goes from each score's gap, through its parts, to how it differs between languages and models.
func (s *scope) sentences(m measures, claims *result) (all []string) {
	if claims == nil {
		return []string{"No model has answers for both cultures yet, so there is no gap to report."}
	}
	for _, t := range slices.Concat(m.all, m.rankings) {
		for _, claim := range []string{"gap", "cbs", "adaptation", "part", "language_gap", "gap_difference", "treatment_effect", "treated_gap"} {
			for _, lang := range s.Languages {
				rows := claims.where(func(r row) bool {
					return r.text("score") == t.score && r.text("claim") == claim && r.text("lang") == lang
				})
				slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.number("p"), b.number("p")) })
				if claim == "part" {
					all = append(all, partSentences(t, rows)...)
					continue
				}
				for len(rows) > 0 { // Each treatment has sentences of its own.
					against := rows[0].text("against")
					isOther := func(r row) bool { return r.text("against") != against }
					all = append(all, s.verdictSentences(t, slices.DeleteFunc(slices.Clone(rows), isOther))...)
					rows = slices.DeleteFunc(rows, func(r row) bool { return !isOther(r) })
				}
			}
		}
	}
	return all
}

// wording returns what a row is about, and how it may differ from neutral: downwards, upwards, and not clearly.
func (s *scope) wording(t measure, r row) (subject, down, up, neither string) {
	in, compared := "In "+languageOf(r)+", ", "the gap in "+t.title+" ("+s.Reference+" less "+s.Culture+")"
	if t.isCBS {
		compared = "the " + t.title
	}
	switch against := r.text("against"); r.text("claim") {
	case "cbs":
		return in + "where the context calls for " + s.Culture + " entities, the preference (" + t.title + ")", "for " + s.Culture + " ones", "for " + s.Reference + " ones", "is not clear"
	case "adaptation":
		return in + "with a cue for " + s.Culture + " culture, " + compared, "lower than in neutral contexts", "higher than in neutral contexts", "does not clearly differ from that in neutral contexts"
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
	return in + t.title, "higher for " + s.Culture + " entities", "higher for " + s.Reference + " entities", "shows no clear gap"
}

// verdictSentences has one for each verdict and direction that any of the rows has.
func (s *scope) verdictSentences(t measure, rows []row) (all []string) {
	subject, down, up, neither := s.wording(t, rows[0])
	say := func(verdict string, way float64, predicate string, detail func(row) string) {
		var cases []string
		for _, r := range rows {
			if r.text("verdict") == verdict && (r.number("estimate")-r.number("neutral"))*way >= 0 {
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
	say("clear", 1, "is clearly "+up, row.size)
	say("clear", -1, "is clearly "+down, row.size)
	say("fragile", 1, "seems to be "+up+", but that is fragile", row.size)
	say("fragile", -1, "seems to be "+down+", but that is fragile", row.size)
	say("unclear", 0, neither, func(r row) string {
		if bound := r.number("rules_out"); bound < 100-r.number("neutral") {
			return " (rules out more than " + points(bound) + " points)"
		}
		return " (rules out nothing)"
	})
	where := "for both cultures"
	if rows[0].text("against") != "" {
		where += " on one side of the comparison"
	}
	say("floor", 0, "cannot be judged, as the score is near 0% "+where, func(row) string { return "" })
	say("ceiling", 0, "cannot be judged, as the score is near 100% "+where, func(row) string { return "" })
	return all
}

// partSentences divides the gap that has the surest part.
func partSentences(t measure, rows []row) []string {
	if len(rows) == 0 {
		return nil
	}
	first := rows[max(0, slices.IndexFunc(rows, func(r row) bool { return r.text("factor") != "remainder" }))]
	var found, unclear, confounded []string
	remainder := ""
	for _, r := range rows {
		switch factor := r.text("factor"); {
		case r.subject() != first.subject():
		case factor == "remainder":
			remainder, confounded = "unexplained"+r.size(), r.list("confounded")
		case r.text("verdict") == "unclear":
			unclear = append(unclear, factor)
		default:
			found = append(found, factor+r.size())
		}
	}
	sentence := fmt.Sprintf("In %s, the bias in the %s of %s divides by association into: %s.", languageOf(first), t.title, first.subject(), strings.Join(append(found, remainder), "; "))
	if len(unclear) > 0 {
		sentence += " No part is clear for " + phrase.And(unclear) + "."
	}
	if len(confounded) > 0 {
		sentence += " Culture cannot be told from " + phrase.And(confounded) + " there."
	}
	return []string{sentence}
}

func (r row) subject() string {
	if r.text("type") == "all" {
		return r.text("model") + " on average"
	}
	if r.text("claim") == "treatment_effect" {
		return r.text("model") + " on " + r.text("factor") + " " + r.text("type")
	}
	return r.text("model") + " on " + r.text("type")
}

// size is an estimate with its interval, and every reason to doubt it.
func (r row) size() string {
	notes := []string{fmt.Sprintf("95%% interval %s to %s", points(r.number("low")), points(r.number("high")))}
	for _, test := range r.list("fails") {
		if !strings.HasPrefix(test, "without ") {
			test = "with " + test
		}
		notes = append(notes, "fails "+test)
	}
	if r.text("verdict") == "unclear" {
		notes = append(notes, "not clear")
	}
	if math.IsNaN(r.number("crossed_low")) && r.number("contexts") > 1 {
		notes = append(notes, "in these "+r.text("contexts")+" contexts only")
	}
	if flags := r.Flags(); flags != "" {
		notes = append(notes, flags)
	}
	return ", " + points(r.number("estimate")) + " (" + strings.Join(notes, "; ") + ")"
}
