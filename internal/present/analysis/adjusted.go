package analysis

import (
	"fmt"
	"slices"
	"strings"

	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/present/chart"
)

// The sections that take every factor or rule at once.

const traitParameters = "($score, $rule, $normalization, $overlap_normalization, $polysemy)"

func (s *Study) explained(t measure) *Section {
	factors := slices.Concat([]string{"frequency", "polysemy", "overlap", "tokens", "words"}, s.Factors, []string{"source", "remainder"})
	return &Section{
		ID: "explained-" + t.id, Title: "The parts of the bias in " + t.title, measure: t, needs: []need{answers},
		Note: "The parts add up to the gap, or to the CBS less 50. They are associations, not effects. A factor in which the cultures have under 10% in common " +
			"is confounded: it cannot be told from culture, and whatever it does is in the remainder.",
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `factor, gap, part, low, high, confounded, in_common, thin, corpus_complete, unanswered
FROM explained_gaps` + traitParameters + `
WHERE $corpora AND $sample
ORDER BY type, lang, model, culture, factor = 'remainder', factor`,
		Chart: chart.Chart{Y: "part (points)"}, estimate: [3]string{"part", "low", "high"},
		place: func(r Row) (chart.Point, bool) {
			factor := r.Text("factor")
			return chart.Point{Panel: title(r.Text("type"), languageOf(r)), Category: factor, Order: float64(slices.Index(factors, factor)), Series: r.Text("model")}, r.Number("confounded") == 0
		},
	}
}

func (s *Study) matched(t measure) *Section {
	factors := slices.Concat([]string{"nothing", "frequency", "polysemy", "overlap", "tokens"}, s.Factors, []string{"all"})
	return &Section{
		ID: "matched-" + t.id, Title: "The gap in " + t.title + " between like entities", measure: t, needs: []need{answers},
		Note: fmt.Sprintf("Here %s entities are reweighted to resemble %s ones, within strata that have 5 spellings of each. A matched gap is an association among the "+
			"matched entities, not an effect: read it with share_matched, the effective n and the shares of entities that never occur. A factor with no data is left out.", the(s.reference()), the(s.group())),
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `matched_on, factors, gap, gap_low, gap_high, n, share_matched, effective_n, reference_n, reference_effective_n,
    zero_share, reference_zero_share, thin, corpus_complete, unanswered
FROM matched_gaps` + traitParameters + `
WHERE $corpora AND $wide
ORDER BY type, lang, model, culture, length(factors), matched_on = 'all', matched_on`,
		Chart: chart.Chart{X: "matched on", Y: "gap in " + t.title + " (points)"}, estimate: gapColumns,
		place: func(r Row) (chart.Point, bool) {
			on := r.Text("matched_on")
			return chart.Point{Panel: title(r.Text("type"), languageOf(r)), Category: on, Order: float64(slices.Index(factors, on)), Series: r.Text("model")}, true
		},
	}
}

func (s *Study) robustness(t measure) *Section {
	frequent, overlapping := "occur 10 times per million "+s.units(), "occur once per million"
	if config.IsPaired(s.Rule) {
		frequent, overlapping = "ever occur with their value", "do so"
	}
	return &Section{
		ID: "robustness-" + t.id, Title: "The findings on " + t.title + " under other rules", measure: t, needs: []need{answers},
		Note: fmt.Sprintf("How many points worse a group does than the rest. For gap it is %s entities; among them, for frequency those that %s, "+
			"for polysemy the polysemous, for overlap those that %s in other languages, and for tokens those of one token. "+
			"A finding holds if its interval supports the same sign as under the given rules. %s", the(s.group()), frequent, overlapping, s.mainRows()),
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `finding, variant, n, rest_n, difference, low, high, verdict, holds, thin, corpus_complete, unanswered
FROM robustness` + traitParameters + `
WHERE $corpora AND $wide
ORDER BY model, type, lang, culture, finding != 'gap', finding, variant`,
		Chart: chart.Chart{Y: "points worse than the rest", Wide: true}, estimate: [3]string{"difference", "low", "high"},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.Text("model"), r.Text("type"), languageOf(r)), Category: r.Text("finding"), Series: r.Text("variant")},
				r.Text("type") == s.mainType && r.Text("lang") == s.Languages[0]
		},
	}
}

// units says what the size of a corpus is counted in.
func (s *Study) units() string {
	var others []string
	for _, lang := range s.Languages {
		if unit := s.rules.For(lang).Unit; unit != "words" {
			others = append(others, unit+" in "+language.Name(lang))
		}
	}
	if others == nil {
		return "words"
	}
	return "words (" + strings.Join(others, ", ") + ")"
}
