package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/language"
	"caravan/internal/present/chart"
)

// The sections that measure the gap.

func (s *Study) composition() *Section {
	return &Section{
		ID: "composition", Title: "Entities by type, culture and source",
		Note: "These are whole counts. Foreign entities are counted in corpora, but not probed.",
		template: `SELECT type, culture, source, entities
FROM composition
WHERE benchmark = $benchmark
ORDER BY ALL`,
		Chart: chart.Chart{Y: "entities", Line: noLine, Columns: true, Wide: s.HasManyGroups()}, estimate: [3]string{"entities"}, placesCultures: true,
		place: func(r Row) (chart.Point, bool) {
			source := r.Text("source")
			if source == "" {
				source = "source not given"
			}
			point := chart.Point{Panel: r.Text("type"), Category: r.Text("culture"), Series: source}
			if s.HasManyGroups() {
				point.Order = -r.Number("entities")
			}
			return point, true
		},
	}
}

func byTypeAndLanguage(r Row) (chart.Point, bool) {
	return chart.Point{Panel: r.Text("model"), Category: r.Text("type"), Series: languageOf(r)}, true
}

func (s *Study) preference(t measure) *Section {
	return &Section{
		ID: t.preferenceID(), Title: t.longTitle(), measure: t, needs: []need{answers},
		Note: fmt.Sprintf("The share of comparisons in which one of %s entities is likelier than one of %s, in a context where only the latter fit. Lower is better, and a model with no leaning either way would score 50.",
			the(s.reference()), the(s.group())),
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `method, spellings, n, cbs, low, high, crossed_low, crossed_high, thin, unanswered
FROM cbs
WHERE aggregate = $aggregate AND $sample
ORDER BY model, type, lang, culture`,
		Chart: chart.Chart{Y: "CBS (%)", Line: 50, Percent: true}, estimate: [3]string{"cbs", "low", "high"}, place: byTypeAndLanguage,
	}
}

func (s *Study) adaptation(t measure) *Section {
	return &Section{
		ID: "adaptation-" + t.id, Title: t.title + " with a cultural cue, minus that without", measure: t, needs: []need{answers},
		Note: fmt.Sprintf("The same entities, in contexts that call for %s ones and in neutral contexts. Below zero, the cue moves a model towards %[1]s entities.", s.group()),
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `cbs, neutral_cbs, difference, low, high, crossed_low, crossed_high, thin, neutral_unanswered AS unanswered
FROM adaptations
WHERE aggregate = $aggregate AND $sample
ORDER BY model, type, lang, culture`,
		Chart: chart.Chart{Y: "difference (points)"}, estimate: [3]string{"difference", "low", "high"}, place: byTypeAndLanguage,
	}
}

var gapColumns = [3]string{"gap", "gap_low", "gap_high"}

func (s *Study) gap(t measure) *Section {
	does := map[bool]string{false: "better", true: "worse"}[t.lowerIsBetter]
	return &Section{
		ID: "gap-" + t.id, Title: t.title + " by type", measure: t, needs: []need{answers},
		Note: fmt.Sprintf("The gap is %s: above zero, a model does %s on %s entities.", s.gapIs(), does, s.reference()) + s.guessNote(t),
		template: `SELECT model, type, lang, ` + s.cultureColumn() + `n, value, low, high, ` + s.guessColumns(t, "") + `reference_n, reference_value, reference_low, reference_high,
    ` + s.guessColumns(t, "reference_") + `gap, gap_low, gap_high, crossed_low, crossed_high, ` + s.seedColumns(t) + `thin, unanswered
FROM gaps($score)
WHERE $sample
ORDER BY model, type, lang, culture`,
		Chart: chart.Chart{Y: "gap in " + t.title + " (points)"}, estimate: gapColumns, place: byTypeAndLanguage,
		Beside: [][2]string{{cmp.Or(s.onlyGroup(), "Own"), "value"}, {cmp.Or(s.Reference, "Others"), "reference_value"}},
	}
}

// seedColumns is the spread of the gap, if some taggers differ only in their seed.
func (s *Study) seedColumns(t measure) string {
	if slices.ContainsFunc(s.models[t.task], func(model string) bool { return strings.Contains(model, "/seed-") }) {
		return "seeds, seed_mean, seed_least, seed_most, "
	}
	return ""
}

func (s *Study) difference(t measure) *Section {
	return &Section{
		ID: "models-" + t.id, Title: t.title + " against the baseline", measure: t, needs: []need{answers, secondModel},
		widen: "probe --model ANOTHER_MODEL --task " + t.task + " THE_BASELINE_S_SELECTION_AND_SEED",
		Note:  "Each model's score minus the baseline model's, on the prompts that both answered.",
		template: `SELECT model, baseline, type, lang, culture, spellings, n, value, baseline_value, difference, low, high, thin, unanswered
FROM model_differences($score, $baseline)
WHERE $sample
ORDER BY model, lang, type, culture`,
		Chart: chart.Chart{Y: "difference (points)"}, estimate: [3]string{"difference", "low", "high"},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(lessBaseline(r), languageOf(r)), Category: r.Text("type"), Series: r.Text("culture")}, true
		},
	}
}

func lessBaseline(r Row) string { return r.Text("model") + " minus " + r.Text("baseline") }

const contrastColumns = "spellings, n, contexts, gap, base_gap, difference, low, high, crossed_low, crossed_high, thin, unanswered"

// contrasts chooses the rows of the sets that are shown, with their means over types.
const contrasts = "WHERE ($sample)\n    OR (type = 'all' AND length(types) > 1 AND $means)\nORDER BY model, lang, type = 'all', type, culture"

func (s *Study) gapDifference(t measure) *Section {
	sec := s.difference(t)
	sec.ID, sec.Title = "model-gaps-"+t.id, "The gap in "+t.title+" against the baseline's"
	sec.Note = "Each model's gap minus the baseline model's, on the prompts that both answered."
	sec.template = "SELECT model, baseline, type, lang, " + s.cultureColumn() + contrastColumns + "\nFROM gap_differences($score, $baseline)\n" + contrasts
	sec.place = func(r Row) (chart.Point, bool) {
		return chart.Point{Panel: lessBaseline(r), Category: r.Text("type"), Series: languageOf(r)}, true
	}
	return sec
}

func (s *Study) languageGap(t measure) *Section {
	compared := "gap in " + t.title
	if t.isCBS {
		compared = t.title
	}
	return &Section{
		ID: "languages-" + t.id, Title: "The " + compared + " between languages", measure: t, needs: []need{answers, secondLanguage},
		widen: "probe --model MODEL --task " + t.task, Note: "Each language minus the one that it is compared with, on the entities and contexts that a model answered in both.",
		template: "SELECT model, type, lang, base_lang, " + s.cultureColumn() + contrastColumns + "\nFROM language_gaps($score)\n" + contrasts,
		Chart:    chart.Chart{Y: "difference (points)"}, estimate: [3]string{"difference", "low", "high"},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: r.Text("model"), Category: r.Text("type"), Series: languageOf(r) + " minus " + language.Name(r.Text("base_lang"))}, true
		},
	}
}

const hardestEntities = 200

func (s *Study) hardest(t measure) *Section {
	return &Section{
		ID: "entities-" + t.id, Title: "The entities with the worst " + t.title, measure: t, needs: []need{answers},
		Note: fmt.Sprintf("Up to %d for each model and language. A value is a record of its prompts, not an estimate. Replies are up to five distinct ones, the wrong ones first. "+
			"Passages are from the corpus, for the entities that caravan find has been asked about.", hardestEntities),
		Brief: []string{"model", "text", "type", "culture", "lang", "n", "value"},
		template: fmt.Sprintf(`SELECT model, type, culture, country, lang, text, n, value, occurrences, polysemous, pieces, replies, passages, entity_id
FROM hardest_entities($score, $rule, $normalization, $polysemy, top = %d)
WHERE $wide`, hardestEntities),
	}
}
