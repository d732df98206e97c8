package clickhouse

import (
	"context"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Run is one model on one set. Failures from before RetryBefore count as still to do.
type Run struct {
	Model, Set  string
	RetryBefore time.Time
}

const settledAnswers = `answers FINAL WHERE model = @model AND prompt_set = @set AND (error = '' OR toUnixTimestamp64Milli(stored_at) >= @since)`

func (r Run) args(more ...any) []any {
	return append(more, ch.Named("model", r.Model), ch.Named("set", r.Set), ch.Named("since", r.RetryBefore.UnixMilli()))
}

// Progress is how many prompts of a Run are settled.
type Progress struct {
	Answered uint64 `ch:"answered"`
	Failed   uint64 `ch:"failed"`
	Cause    string `ch:"cause"` // Of one of the failures.
}

// Progress counts a run's answers and failures.
func (r Answers) Progress(ctx context.Context, run Run) (Progress, error) {
	p, err := selectOne[Progress](ctx, r.store,
		"SELECT countIf(error = '') AS answered, countIf(error != '') AS failed, max(error) AS cause FROM "+settledAnswers, run.args()...)
	if p == nil {
		return Progress{}, err
	}
	return *p, nil
}

// PromptsAtOnce bounds the memory of storing or going through a set of any size.
const PromptsAtOnce = 100_000

// Missing calls each with the prompts that a run has not settled, some at a time. They are in order of context, so that a server can share the work on each.
func (r Answers) Missing(ctx context.Context, run Run, each func([]Prompt) error) error {
	for after := (Prompt{}); ; {
		some, err := r.missingAfter(ctx, run, after)
		if err == nil {
			err = each(some)
		}
		if err != nil || len(some) < PromptsAtOnce {
			return err
		}
		after = some[len(some)-1]
	}
}

func (r Answers) missingAfter(ctx context.Context, run Run, after Prompt) ([]Prompt, error) {
	return selectAll[Prompt](ctx, r.store, `
		SELECT entity_id, lang, context_id FROM prompt_rows FINAL
		WHERE prompt_set = @set AND (context_id, lang, entity_id) > (@context, @lang, @entity)
			AND sipHash128(entity_id, lang, context_id) NOT IN (SELECT sipHash128(entity_id, lang, context_id) FROM `+settledAnswers+` AND context_id >= @context)
		ORDER BY context_id, lang, entity_id LIMIT @limit`,
		run.args(ch.Named("entity", after.EntityID), ch.Named("lang", after.Lang), ch.Named("context", after.ContextID), ch.Named("limit", PromptsAtOnce))...)
}
