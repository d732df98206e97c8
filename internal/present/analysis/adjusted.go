package analysis

import (
	"fmt"
	"slices"
	"strings"

	"caravan/clickhouse"
	"caravan/internal/config"
	"caravan/internal/language"
	"caravan/internal/present/chart"
)

// The sections that take every factor or rule at once.

const traitParameters = "($score, $rule, $normalization, $overlap_normalization, $polysemy)"

// studiedCulture is SQL for the culture that a row is about. With one group, the rows have no column for it.
func (s *Study) studiedCulture() string {
	if s.HasManyGroups() {
		return "{culture}"
	}
	return clickhouse.Literal(s.onlyGroup())
}

// matchedEntities is a culture's entities in the strata that take part in matched_gaps.
const matchedEntities = `culture = %[1]s AND (model, prompt_set, type, spelling_id) IN
    (
        SELECT model, prompt_set, type, arrayJoin(groupArrayIf(spelling_id, culture = %[1]s))
        FROM
        (
            SELECT
                *, caravan_bins(frequency, polysemy, overlap, tokens, column_names, column_levels) AS bins,
                arrayMap(factor -> bins[factor], JSONExtract({factors}, 'Array(String)')) AS stratum
            FROM spelling_factors` + traitParameters + `
            WHERE $corpora AND $wide
        )
        WHERE NOT has(stratum, NULL)
        GROUP BY model, prompt_set, type, lang, toString(stratum)
        HAVING least(countIf(culture = %[1]s), countIf(caravan_side(culture, %[1]s, $reference) = 'reference')) >= if({matched_on} = 'nothing', 1, 5)
    )`

// findingsEntities is those that robustness sets against the rest, under a variant's rule.
const findingsEntities = `culture = %s AND multiIf(
        {finding} = 'frequency', $count_key IN (SELECT count_key FROM frequencies WHERE is_own_language AND $corpora AND $normalization AND ` + picked + `10 * corpus_words)),
        {finding} = 'overlap', $count_key IN (SELECT count_key FROM overlaps WHERE $other_normalization AND ` + picked + `corpus_words)),
        {finding} = 'polysemy', (spelling_id, type) IN
            (SELECT spelling_id, type FROM spelling_polysemy WHERE polysemous AND if(startsWith({variant}, 'polysemy'), concat('polysemy = ', polysemy) = {variant}, $polysemy)),
        {finding} = 'tokens', (model, spelling_id) IN (SELECT model, spelling_id FROM spelling_tokens WHERE n_tokens = 1),
        true)`

const picked = "if(startsWith({variant}, 'rule'), concat('rule = ', rule) = {variant}, $rule) AND occurrences > 0 AND (caravan_is_paired(rule) OR occurrences * 1e6 >= "

func (s *Study) explained(t measure) *Section {
	factors := slices.Concat([]string{"frequency", "polysemy", "overlap", "tokens", "words"}, s.Factors, []string{"source", "remainder"})
	return &Section{
		ID: "explained-" + t.id, Title: "The parts of the bias in " + t.title, measure: t, needs: []need{answers},
		Note: "The parts add up to the gap, or to the CBS minus 50. They are associations, not effects. If the cultures overlap by less than 10% in a factor, that factor " +
			"is confounded: it cannot be separated from culture, so its share stays in the remainder.",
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
		behind: fmt.Sprintf(matchedEntities, s.studiedCulture()),
		Chart:  chart.Chart{X: "matched on", Y: "gap in " + t.title + " (points)"}, estimate: gapColumns,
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
		behind: fmt.Sprintf(findingsEntities, s.studiedCulture()),
		Chart:  chart.Chart{Y: "points worse than the rest", Wide: true}, estimate: [3]string{"difference", "low", "high"},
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
