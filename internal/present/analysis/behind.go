package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"caravan/clickhouse"
)

var (
	rowValue   = regexp.MustCompile(`\{(\w+)\}`)
	chosenSets = regexp.MustCompile(`\$(sample|wide|frequent|whole_set)`)
	// A row with one of these columns is only of the entities that have its value.
	groupings = []string{"model", "type", "lang", "culture"}
)

func (sec *Section) chosenSets() string { return cmp.Or(sec.sets, chosenSets.FindString(sec.template)) }

// Key returns the columns of a row that say which entities it is made of, or nil if the section has no scores of entities.
func (sec *Section) Key(r Row) map[string]string {
	if _, isEntity := r["entity_id"]; isEntity || sec.measure.score == "" || sec.chosenSets() == "" {
		return nil
	}
	key := map[string]string{}
	for _, column := range groupings {
		if cell, ok := r[column]; ok && (column != "type" || cell.Text != "all") {
			key[column] = cell.Text
		}
	}
	for _, named := range rowValue.FindAllStringSubmatch(sec.chosenSets()+sec.behind, -1) {
		key[named[1]] = r.Text(named[1])
	}
	return key
}

// Behind returns the section of some of the entities that a Key stands for, the worst first. Each row has their total.
func (sec *Section) Behind(key map[string]string, limit, offset int) *Section {
	fill := func(condition string) string {
		return rowValue.ReplaceAllStringFunc(condition, func(named string) string { return clickhouse.Literal(key[strings.Trim(named, "{}")]) })
	}
	conditions := []string{fill(sec.chosenSets())}
	for _, column := range groupings {
		value, given := key[column]
		switch literal := clickhouse.Literal(value); {
		case given && column == "type" && strings.Contains(sec.template, "by_pooled_frequency"):
			conditions = append(conditions, "(type = "+literal+" OR type IN (SELECT type FROM type_pools FINAL WHERE pool = "+literal+"))")
		case given:
			conditions = append(conditions, column+" = "+literal)
		}
	}
	conditions = append(conditions, fill(sec.behind))
	order, when := map[bool]string{true: " DESC"}[sec.measure.lowerIsBetter], ""
	if key["treatment"] != "" {
		when = " Both are from before the treatment."
	}
	return &Section{
		ID: sec.ID + "-entities", Title: "The entities behind a point", measure: sec.measure,
		Note: "The worst come first. An entity's " + sec.measure.title + " is a record of its prompts, in percent, and not an estimate. Replies are up to five distinct ones, the wrong ones first." + when,
		template: fmt.Sprintf(`SELECT text, culture, type, lang, country, n, value, replies, entity_id, model, prompt_set, total
FROM
(
    SELECT *, 100 * hits / trials AS value, count() OVER () AS total
    FROM entity_scores
    WHERE $score AND %[1]s
    ORDER BY value%[2]s, n DESC, entity_id, lang LIMIT %[3]d OFFSET %[4]d
) AS scored
LEFT JOIN (SELECT entity_key, replies FROM asked_entities WHERE task = $task) AS asked USING (entity_key)
ORDER BY value%[2]s, n DESC, entity_id, lang`,
			strings.Join(slices.DeleteFunc(conditions, func(c string) bool { return c == "" }), "\n    AND "), order, limit, offset),
	}
}
