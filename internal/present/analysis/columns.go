package analysis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"caravan/internal/base/digest"
	"caravan/internal/benchmark"
	"caravan/internal/present/chart"
)

// The sections that go by a column of the entities.

// column is one that the entities have.
type column struct {
	name         string
	holdsNumbers bool
	isShared     bool // It has several levels, and on average several entities in each.
}

const columnsQuery = `SELECT name, max(level_from IS NOT NULL) AS holds_numbers, uniqExact(level) BETWEEN 2 AND uniqExact(entity_id, level) / 2 AS is_shared
FROM entity_levels WHERE benchmark = $benchmark GROUP BY name ORDER BY name`

// chooseColumns takes those that the options name.
func (s *Study) chooseColumns(found *Result) error {
	var names []string
	for _, r := range found.Rows {
		names = append(names, r.Text("name"))
		s.columns = append(s.columns, column{r.Text("name"), r.Number("holds_numbers") == 1, r.Number("is_shared") == 1})
	}
	for _, given := range s.By {
		at := slices.Index(names, benchmark.ColumnName(given))
		if at < 0 {
			return fmt.Errorf("--by names %q, which is not a column of the entities of %s. Those are %q", given, s.Name, names)
		}
		if !slices.Contains(s.by, s.columns[at]) {
			s.by = append(s.by, s.columns[at])
		}
	}
	return nil
}

// OfferEveryColumn gives the study a section for each column that groups its entities, in place of those that were named.
func (s *Study) OfferEveryColumn() {
	s.by = slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return !c.isShared })
}

var plainName = regexp.MustCompile(`^[a-z0-9_]{1,40}$`)

// id can stand in an address and in a file's name.
func (c column) id() string {
	if plainName.MatchString(c.name) {
		return c.name
	}
	return digest.Short(c.name)
}

func (s *Study) byColumns(m measures) (sections []*Section) {
	for _, c := range s.by {
		sections = append(sections, each(func(t measure) *Section { return s.byColumn(t, c) }, m.headlines, m.rankings)...)
	}
	return sections
}

func (s *Study) byColumn(t measure, c column) *Section {
	t.column = c.name
	words := strings.ReplaceAll(c.name, "_", " ")
	sec := &Section{
		ID: "by-" + c.id() + "-" + t.id, Title: t.title + " by the column " + words, measure: t, needs: []need{answers},
		Note: "An entity with a list is in each of its items, and one with an empty cell is in none.",
		template: `SELECT model, type, lang, culture, level, level_from, ` + estimateColumns + `, unanswered
FROM by_column($score, column = $column)
WHERE $wide
ORDER BY type, lang, culture, level_from, level, model`,
		behind: "entity_id IN (SELECT entity_id FROM entity_levels WHERE benchmark = $benchmark AND name = $column AND level = {level})",
		Chart:  chart.Chart{Y: t.title + " (%)", Line: noLine, Percent: true, Rows: true}, placesCultures: true,
		place: func(r Row) (chart.Point, bool) {
			return chart.Point{Panel: title(r.Text("culture"), r.Text("type"), languageOf(r)), Category: r.Text("level"), Order: r.Number("level_from"), Series: r.Text("model")}, true
		},
	}
	if c.holdsNumbers {
		sec.Note, sec.Chart.X, sec.Chart.Rows = "A bin runs from one power of ten up to, but not including, the next. An entity with no number is in none.", words, false
	}
	return sec
}
