package analysis

import (
	"context"
	"fmt"

	"caravan/clickhouse"
)

// Examples returns three of the prompts behind a finding, with their replies: two of the culture that its surest claim is about, and one of another.
// They are drawn by a hash of the entity, and not for how the model did.
func (s *Study) Examples(ctx context.Context, f Finding) (*Result, error) {
	claim, t, literal := f.Claims[0], f.Section.measure, clickhouse.Literal
	culture := claim.Text("culture")
	if culture == "" {
		culture = s.Groups[0]
	}
	ofModel := fmt.Sprintf("model = %s AND lang = %s", literal(claim.Text("model")), literal(claim.Text("lang")))
	return Query(ctx, s.store, s.sql(fmt.Sprintf(`WITH
    shown AS
    (
        SELECT prompt_set, type FROM main_sets
        WHERE benchmark = $benchmark AND task = $task AND purpose = 'sample' AND %[1]s AND has(['all', type], %[2]s)
        ORDER BY type LIMIT 1
    ),
    (
        SELECT (any(prompt_set), groupArray(entity_id))
        FROM
        (
            SELECT prompt_set, entity_id, culture = %[3]s AS is_own, row_number() OVER (PARTITION BY is_own ORDER BY sipHash64(entity_id)) AS place
            FROM asked_entities WHERE task = $task AND %[1]s AND (prompt_set, type) IN shown AND NOT seen
        )
        WHERE place <= 1 + is_own
    ) AS drawn
SELECT entity_id, culture, lang, text, prompt, reply, values[indexOf(scores, %[4]s)] AS value
FROM
(
    SELECT * FROM prompt_scores
    WHERE task = $task AND %[1]s AND prompt_set = drawn.1 AND has(drawn.2, entity_id) AND called_for IN ('', %[3]s)
    ORDER BY context_id LIMIT 1 BY entity_id
) AS scored
LEFT ANY JOIN
(
    SELECT entity_id, context_id, prompt FROM answers FINAL WHERE %[1]s AND prompt_set = drawn.1 AND has(drawn.2, entity_id)
) AS asked USING (entity_id, context_id)
ORDER BY culture != %[3]s, text`, ofModel, literal(claim.Text("type")), literal(culture), literal(t.score)), t))
}

// IsCBS reports whether a section's score compares the likelihoods of entities.
func (sec *Section) IsCBS() bool { return sec.measure.isCBS }

// LowerIsBetter reports whether a section's score is of something that a model should not do.
func (sec *Section) LowerIsBetter() bool { return sec.measure.lowerIsBetter }
