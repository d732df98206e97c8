package study

import (
	"context"

	"caravan/internal/render"
)

// statusSections are shown if they have rows.
var statusSections = []struct{ title, query string }{
	{"Benchmarks", `SELECT benchmark, version, uniqExact(entity_id) AS entities
		FROM entities INNER JOIN benchmarks USING (benchmark) GROUP BY ALL ORDER BY ALL`},
	{"Corpora", `SELECT corpus, corpus_lang, lang AS spellings, normalization, shards_done, shards_failed, shards_expected, documents, words
		FROM corpora ORDER BY ALL`},
	{"Failed shards (the same `caravan count` tries them again)", `SELECT DISTINCT corpus, source, error FROM manifest WHERE status = 'failed' ORDER BY ALL LIMIT 20`},
	{"Probes", `SELECT model, task, prompt_set, selection, seed, prompts, answered, failed, pending FROM probes ORDER BY model, created_at`},
	{"Failed prompts (the same `caravan probe` with --retry-failed asks again)", `SELECT model, task, prompt_set, count() AS prompts, error
		FROM failed_prompts GROUP BY ALL ORDER BY prompts DESC LIMIT 20`},
	{"Rejected Kafka records", `SELECT topic, count() AS records, cause FROM rejected_records GROUP BY ALL ORDER BY records DESC LIMIT 20`},
}

// Status prints what is stored, how far each count and probe has got, and what failed.
func (s *Study) Status(ctx context.Context) error {
	shown := false
	for _, section := range statusSections {
		hasRows, err := s.PrintTable(ctx, section.title, section.query)
		if err != nil {
			return err
		}
		shown = shown || hasRows
	}
	if !shown {
		s.printf("Nothing is loaded yet. Start with `caravan load DIR`.\n")
	}
	return nil
}

// PrintTable prints a query's result under a title, if it has rows.
func (s *Study) PrintTable(ctx context.Context, title, query string) (hasRows bool, err error) {
	if err := s.openStore(ctx); err != nil {
		return false, err
	}
	w := render.New(s.out, "table")
	err = s.store.Query(ctx, query, w.Header, func(row []any) error {
		hasRows = true
		return w.Row(row)
	})
	if err != nil || !hasRows {
		return false, err
	}
	s.printf("%s\n", title)
	defer s.printf("\n")
	return true, w.Flush()
}
