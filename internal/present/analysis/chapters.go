package analysis

import (
	"cmp"
	"slices"

	"caravan/internal/base/phrase"
)

func each(build func(measure) *Section, lists ...[]measure) (sections []*Section) {
	for _, t := range slices.Concat(lists...) {
		sections = append(sections, build(t))
	}
	return sections
}

// Chapter is a question.
type Chapter struct {
	Question, Paper string
	Sections        []*Section
}

// Chapters returns every analysis, not yet filled.
func (s *Study) Chapters() []Chapter {
	m := s.measures()
	chapters := []Chapter{
		{"Does a model prefer " + cmp.Or(s.Reference, "other cultures’") + " entities?", "Figures 2 and 10", append(each(s.preference, m.rankings), each(s.adaptation, s.controlled(m.rankings))...)},
		{"How large is the gap?", "Tables 3, 5, 8 and 9", s.gaps(m)},
		{"Is the gap larger in one language?", "Section 3", each(s.languageGap, m.headlines, m.rankings)},
		{"Does a model know the facts that its text states often?", "", s.facts(m)},
		{"Does frequency matter?", "Figures 3, 14 and 15", each(s.frequency, m.headlines, m.rankings)},
		{"Are polysemous entities harder, and does model size help?", "Figure 4", append(each(s.polysemy, m.headlines), each(s.size, m.headlines)...)},
		{"How do countries differ?", "Figures 5, 16 and 17", each(s.country, m.headlines)},
		{"How do scores go with the entities’ own columns?", "", s.byColumns(m)},
		{"Does frequency in other languages of the same script hurt?", "Figure 6", each(s.overlap, m.headlines, m.rankings)},
		{"Do token count and vocabulary size matter?", "Figures 7, 8 and 18", append(each(s.tokenCount, m.headlines), each(s.vocabulary, m.headlines)...)},
		{"Which parts of speech do entities take?", "Figure 12", s.partsOfSpeech()},
		{"How does the gap divide among those factors?", "", each(s.explained, m.headlines, m.rankings)},
		{"How much of the gap is left between like entities?", "", each(s.matched, m.headlines)},
		{"What happens if the entity is changed?", "", s.treatments(m)},
		{"Do the findings hold under other rules?", "", each(s.robustness, m.headlines)},
		{"Do two models differ?", "", append(each(s.difference, m.headlines, m.rankings), each(s.gapDifference, m.headlines)...)},
		{"Which entities fail most?", "", each(s.hardest, m.headlines, m.rankings)},
		{"What is in the benchmark?", "Table 2 and Figure 9", []*Section{s.composition()}},
	}
	for _, sec := range Sections(chapters) {
		sec.Title = phrase.Capital(sec.Title) // A task's own title may open it.
	}
	return chapters
}

// Sections returns those of the chapters.
func Sections(chapters []Chapter) (all []*Section) {
	for _, c := range chapters {
		all = append(all, c.Sections...)
	}
	return all
}

// KindOf returns the kind of analysis that shows a claim.
func KindOf(claim Row) string {
	return map[string]string{
		"gap": "gap", "group_difference": "groups", "cbs": "cbs", "adaptation": "adaptation", "part": "explained", "language_gap": "languages", "gap_difference": "model-gaps",
		"treatment_effect": "treatments", "treated_gap": "treated-gap",
	}[claim.Text("claim")]
}
