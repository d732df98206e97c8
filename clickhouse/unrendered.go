package clickhouse

import (
	"context"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Unrendered is an answer that was stored without its prompt, as all were up to storage format 2.
type Unrendered struct {
	Prompt
	Spelling string `ch:"text"`
	Request  string `ch:"request"`
}

// ReadsPrompts reports whether a query may read the rendered prompts.
func ReadsPrompts(query string) bool {
	return slices.Contains(slices.Collect(tokens(query)), "prompts")
}

// renderingStage has a row in the table refreshes, like a stage of derived tables.
const renderingStage = "prompts"

// EachUnrendered calls render for each run that has such answers. Finding them reads every answer, and no new ones arise.
// So once that is done, it does nothing until a task or a benchmark has changed, or caravan itself, any of which may let more be rendered.
func (r Answers) EachUnrendered(ctx context.Context, render func(Subscription) error) error {
	state, err := r.store.refreshState(ctx)
	sources := state.records.Of("task_rows", "benchmark_loads")
	if err != nil || state.refreshed[renderingStage] == sources {
		return err
	}
	runs, err := r.unrenderedRuns(ctx)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if err := render(run); err != nil {
			return err
		}
	}
	return r.store.unnoted().exec(ctx, "INSERT INTO refreshes (stage, records, began_at) SELECT ?, ?, now64(3)", renderingStage, sources)
}

func (r Answers) unrenderedRuns(ctx context.Context) ([]Subscription, error) {
	return selectAll[Subscription](ctx, r.store, `
		SELECT DISTINCT toString(model) AS model, toString(prompt_set) AS prompt_set FROM answers FINAL
		WHERE empty(prompt) AND (model, prompt_set) IN (SELECT model, prompt_set FROM subscriptions) ORDER BY ALL`)
}

// Render gives a run's answers the prompts that they lack. "render" returns "" for one that stays unknown.
// It starts with a few, and gives up if it can render none of them, since a run's prompts are all made in one way.
func (r Answers) Render(ctx context.Context, run Subscription, render func(Unrendered) string) error {
	const ofRun = "model = @model AND prompt_set = @set AND empty(prompt) AND entity_id >= @entity"
	watch, err := r.store.Drops.Watch(ctx)
	if err != nil {
		return err
	}
	for after, limit := (Prompt{}), 100; ; limit = PromptsAtOnce {
		some, err := selectAll[Unrendered](ctx, r.store, `
			SELECT entity_id, lang, context_id, text, request FROM answers FINAL
			WHERE `+ofRun+` AND (entity_id, lang, context_id) > (@entity, @lang, @context) ORDER BY entity_id, lang, context_id LIMIT @limit`,
			ch.Named("model", run.Model), ch.Named("set", run.Set), ch.Named("limit", limit),
			ch.Named("entity", after.EntityID), ch.Named("lang", after.Lang), ch.Named("context", after.ContextID))
		if err != nil || !slices.ContainsFunc(some, func(a Unrendered) bool { return render(a) != "" }) {
			return err
		}
		if err := r.saveRendered(ctx, run, some, render, watch); err != nil {
			return err
		}
		after = some[len(some)-1].Prompt
	}
}

// saveRendered stores answers again, with their prompts. Each keeps its precedence, so it replaces its own row and no other, and no score is worked out again.
func (r Answers) saveRendered(ctx context.Context, run Subscription, some []Unrendered, render func(Unrendered) string, w Watch) error {
	session, err := r.store.newSession(ctx, ch.Settings{"insert_allow_materialized_columns": 1})
	if err != nil {
		return err
	}
	defer session.close()
	if err := session.exec(ctx, "CREATE TEMPORARY TABLE rendered (entity_id String, lang String, context_id String, request String, rendering String)"); err != nil {
		return err
	}
	err = session.fillTable(ctx, "rendered", func(store func(row ...any) error) error {
		for _, a := range some {
			if text := render(a); text != "" {
				if err := store(a.EntityID, a.Lang, a.ContextID, a.Request, text); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	kept := strings.TrimSuffix(answerColumns, ", prompt") + ", error, stored_at, precedence"
	_, err = session.conn.ExecContext(ctx, `
		INSERT INTO answers (`+kept+`, prompt, began_at)
		SELECT `+kept+`, rendering, ?
		FROM (SELECT *, precedence FROM answers FINAL WHERE model = ? AND prompt_set = ? AND entity_id BETWEEN ? AND ?) AS a
		INNER JOIN rendered USING (entity_id, lang, context_id, request)`, w.began, run.Model, run.Set, some[0].EntityID, some[len(some)-1].EntityID)
	return err
}
