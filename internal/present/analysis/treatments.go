package analysis

import (
	"fmt"
	"slices"

	"caravan/internal/present/chart"
)

// The sections that change the entity and ask again.

const mainTreatments = "(SELECT model, prompt_set, type, lang FROM main_treatments WHERE benchmark = $benchmark AND $models)"

// The entities behind a treatment's point are those of the untreated set that it has changed.
const (
	ofTreatment     = "(SELECT model, prompt_set, type, lang FROM main_treatments WHERE benchmark = $benchmark AND task = $task AND treatment = {treatment})"
	untreatedSets   = "(model, prompt_set, type, lang) IN (SELECT model, untreated_set, type, lang FROM " + ofTreatment + " AS shown INNER JOIN runs USING (model, prompt_set))"
	treatedEntities = "(model, type, culture, spelling_id) IN\n        (SELECT model, type, culture, spelling_id FROM treated_spellings WHERE $score AND (model, prompt_set, type, lang) IN " + ofTreatment + ")"
)

func treatments(s *Study, t measure) string {
	return s.unless(slices.Contains(s.treated, t.task), "probe --model MODEL --task "+t.task+" --treatment split,twin,cue,script,sham")
}

func (s *Study) treatmentEffect(t measure) *Section {
	return &Section{
		ID: "treatments-" + t.id, Title: t.title + " under each treatment", measure: t, needs: []need{treatments},
		Note: "The score with the treatment minus that without, on the same prompts. Any odd input costs something, so compare each effect with that of sham, which changes a letter of another word, and with the other culture's.",
		template: `SELECT model, treatment, type, lang, culture, entities, left_out, untreated, treated, effect, low, high, crossed_low, crossed_high, thin, unanswered
FROM treatment_effects($score)
WHERE factor = 'all' AND (model, prompt_set, type, lang) IN ` + mainTreatments + `
ORDER BY model, lang, type, treatment = 'sham', treatment, culture`,
		sets: untreatedSets, behind: treatedEntities,
		Chart: chart.Chart{Y: "effect on " + t.title + " (points)"}, estimate: [3]string{"effect", "low", "high"},
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.Text("model"), languageOf(r), r.Text("type")), Category: r.Text("treatment"), Series: r.Text("culture")}, true
		},
	}
}

func (s *Study) treatedGap(t measure) *Section {
	return &Section{
		ID: "treated-gap-" + t.id, Title: "The gap in " + t.title + " under each treatment", measure: t,
		Note: fmt.Sprintf("The gap is %s. Closed is the percentage of it that the treatment removes. It is empty if there was no clear gap.", s.gapIs()),
		template: `SELECT model, treatment, type, lang, ` + s.cultureColumn() + `gap, treated_gap, difference, low, high, closed, thin, unanswered
FROM treated_gaps($score)
WHERE (model, prompt_set, type, lang) IN ` + mainTreatments + `
    OR (type = 'all' AND length(types) > 1 AND $means)
ORDER BY model, lang, type = 'all', type, treatment = 'sham', treatment, culture`,
		sets: untreatedSets, behind: treatedEntities,
	}
}

func (s *Study) treatments(m measures) []*Section {
	treated := slices.DeleteFunc(slices.Clone(m.headlines), func(t measure) bool { return !slices.Contains(s.treated, t.task) })
	return append(each(s.treatmentEffect, m.headlines, m.rankings), each(s.treatedGap, treated)...)
}
