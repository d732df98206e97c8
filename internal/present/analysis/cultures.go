package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"caravan/internal/base/phrase"
	"caravan/internal/present/chart"
)

// How tables, figures and sentences name the cultures, whether there are two or hundreds.

// HasManyGroups reports whether more than one culture is set against the reference.
func (s *Study) HasManyGroups() bool { return len(s.Groups) > 1 }

// HasOneCulture reports whether there is nothing to compare.
func (s *Study) HasOneCulture() bool { return len(s.cultures) == 1 }

// Subject says whose entities are studied.
func (s *Study) Subject() string {
	switch {
	case s.HasManyGroups():
		return "Entities of " + phrase.Plural(len(s.cultures), "culture")
	case s.HasOneCulture():
		return s.cultures[0] + " entities"
	}
	return s.group() + " and " + s.reference() + " entities"
}

// group and reference stand before the word "entities".
func (s *Study) group() string { return cmp.Or(s.onlyGroup(), "the named culture’s") }

func (s *Study) reference() string { return cmp.Or(s.Reference, "all other cultures’") }

// onlyGroup is "" if there are many.
func (s *Study) onlyGroup() string {
	if len(s.Groups) != 1 {
		return ""
	}
	return s.Groups[0]
}

// the puts an article before a group or a reference, unless that has one.
func the(culture string) string {
	if strings.HasPrefix(culture, "the ") || strings.HasPrefix(culture, "all ") {
		return culture
	}
	return "the " + culture
}

// gapIs says which way round a gap is.
func (s *Study) gapIs() string {
	if s.HasManyGroups() {
		return cmp.Or(s.Reference, "all other cultures") + " minus the named culture"
	}
	return s.Reference + " minus " + s.group()
}

// cultureColumn is for a list of columns. With one group, a column that names it in every row would say nothing.
func (s *Study) cultureColumn() string {
	if s.HasManyGroups() {
		return "culture, "
	}
	return ""
}

func (s *Study) isStudied(r Row) bool { return slices.Contains(s.Groups, r.Text("culture")) }

// studiedRows says which cultures a figure of isStudied rows has.
func (s *Study) studiedRows() string {
	switch {
	case !s.HasManyGroups():
		return fmt.Sprintf("The figure has the %s entities; the table has both cultures.", s.group())
	case s.Reference != "":
		return fmt.Sprintf("The table has the %s entities too.", s.Reference)
	}
	return ""
}

// amongCultures moves a point from its place in a figure of one group to its place in a figure of many.
// Where the axis is one of bins, each culture gets a panel. Elsewhere each gets a row, and what was on the axis gets the panels.
func amongCultures(c *chart.Chart, point chart.Point, culture string) chart.Point {
	if c.Bins != nil {
		point.Panel = title(culture, point.Panel)
		return point
	}
	if point.Series == culture {
		point.Series = ""
	}
	c.Rows, c.Wide, c.X = true, false, ""
	point.Panel, point.Category = title(point.Panel, point.Category), culture
	return point
}

// scores is for a benchmark that is not of two cultures. With two, the table of the gap has both scores side by side.
func (s *Study) scores(t measure) *Section {
	guesses, by := s.guessColumns(t, ""), "culture"
	if s.HasOneCulture() {
		by = "type"
	}
	return &Section{
		ID: "scores-" + t.id, Title: t.title + " by " + by, measure: t, needs: []need{answers}, Note: s.guessNote(t),
		template: `SELECT * FROM
(
    SELECT model, type, lang, culture, spellings, n, value, low, high, ` + guesses + `caravan_thin(spellings) AS thin, unanswered
    FROM gaps($score)
    WHERE n > 0 AND $sample
    UNION DISTINCT
    SELECT model, type, lang, reference_culture, reference_spellings, reference_n, reference_value, reference_low, reference_high,
        ` + s.guessColumns(t, "reference_") + `caravan_thin(reference_spellings), unanswered
    FROM gaps($score)
    WHERE reference_culture != '' AND reference_n > 0 AND $sample
)
ORDER BY model, type, lang, value DESC, culture
LIMIT 1 BY model, type, lang, culture`,
		Chart: chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true}, place: byTypeAndLanguage,
	}
}

// guessColumns lists the baselines that a task has.
func (s *Study) guessColumns(t measure, prefix string) (columns string) {
	definition := s.tasks.Named(t.task)
	if definition.HasChoices() {
		columns += prefix + "chance, "
	}
	if definition.HasOwnAnswer() {
		columns += prefix + "commonest, "
	}
	return columns
}

func (s *Study) guessNote(t measure) (note string) {
	definition := s.tasks.Named(t.task)
	if definition.HasChoices() {
		note += " Chance is what choosing at random would score."
	}
	if definition.HasOwnAnswer() {
		note += " Commonest is what always giving the type’s commonest answer would score."
	}
	return note
}

func (s *Study) groupDifference(t measure) *Section {
	return &Section{
		ID: "groups-" + t.id, Title: "The spread of " + t.title + " among the cultures", measure: t, needs: []need{answers},
		Note: "Spread is the standard deviation of the cultures’ scores, in points, after taking out what sampling alone would give. p is from an analysis of variance over spellings, and is not adjusted for other claims.",
		template: `SELECT model, type, lang, cultures, spellings, lowest, highest, spread, f, p, unanswered
FROM group_differences
WHERE $score AND $sample
ORDER BY model, type, lang`,
	}
}

// gaps puts each score's gap after what is known of the cultures by themselves.
func (s *Study) gaps(m measures) (sections []*Section) {
	for _, t := range m.all {
		if len(s.cultures) != 2 {
			sections = append(sections, s.scores(t))
		}
		if s.HasManyGroups() {
			sections = append(sections, s.groupDifference(t))
		}
		sections = append(sections, s.gap(t))
	}
	return sections
}
