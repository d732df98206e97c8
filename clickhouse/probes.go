package clickhouse

import (
	"context"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Model is what a model's name is bound to.
type Model struct {
	Name     string `ch:"model"`
	ServedAs string `ch:"served_as"` // The name in requests.
	Root     string `ch:"root"`      // What the server says it is.
	Revision string `ch:"revision"`  // Of its weights, if the server says.
	Kind     string `ch:"kind"`
	Decoding string `ch:"decoding"` // The settings, as JSON.
	URL      string `ch:"url"`      // Where it was last reached. Not part of the binding.
}

const modelColumns = "model, served_as, root, revision, kind, decoding, url"

// Model returns the binding of a name, or nil.
func (s *Store) Model(ctx context.Context, name string) (*Model, error) {
	return selectOne[Model](ctx, s, "SELECT "+modelColumns+" FROM model_bindings FINAL WHERE model = ?", name)
}

// SaveModel binds a name.
func (s *Store) SaveModel(ctx context.Context, m Model) error {
	return insertOne(ctx, s, "model_bindings ("+modelColumns+")", m.Name, m.ServedAs, m.Root, m.Revision, m.Kind, m.Decoding, m.URL)
}

// HasReplies reports whether a model has ever answered.
func (s *Store) HasReplies(ctx context.Context, model string) (bool, error) {
	n, err := selectValue[uint64](ctx, s, "SELECT count() FROM (SELECT 1 FROM replies WHERE model = ? LIMIT 1)", model)
	return n > 0, err
}

// PromptSet is a benchmark's version, a task, a selection of entities and a seed.
type PromptSet struct {
	ID        string `ch:"prompt_set"`
	Benchmark string `ch:"benchmark"`
	Version   string `ch:"version"`
	Task      string `ch:"task"`
	Selection string `ch:"selection"` // As JSON.
	Seed      int64  `ch:"seed"`
	Prompts   uint64 `ch:"prompts"`
}

// Prompt is one question of a set.
type Prompt struct {
	EntityID  string `ch:"entity_id"`
	Lang      string `ch:"lang"`
	ContextID string `ch:"context_id"`
}

const setColumns = "prompt_set, benchmark, version, task, selection, seed, prompts"

// PromptSet returns a saved set, or nil.
func (s *Store) PromptSet(ctx context.Context, id string) (*PromptSet, error) {
	return selectOne[PromptSet](ctx, s, "SELECT "+setColumns+" FROM prompt_set_rows WHERE prompt_set = ? LIMIT 1", id)
}

// SavePrompts stores some of a set's prompts.
func (s *Store) SavePrompts(ctx context.Context, set string, prompts []Prompt) error {
	return insert(ctx, s, "prompt_rows (prompt_set, entity_id, lang, context_id)", prompts,
		func(p Prompt) []any { return []any{set, p.EntityID, p.Lang, p.ContextID} })
}

// SavePromptSet stores a set, once all its prompts are stored.
func (s *Store) SavePromptSet(ctx context.Context, set PromptSet) error {
	return insertOne(ctx, s, "prompt_set_rows ("+setColumns+")", set.ID, set.Benchmark, set.Version, set.Task, set.Selection, set.Seed, set.Prompts)
}

// Subscribe asks a set of a model.
func (s *Store) Subscribe(ctx context.Context, model, set string) error {
	return insertOne(ctx, s, "subscriptions (model, prompt_set)", model, set)
}

// Subscriptions returns the sets that have been asked of a model.
func (s *Store) Subscriptions(ctx context.Context, model string) ([]string, error) {
	return selectValue[[]string](ctx, s, "SELECT groupUniqArray(prompt_set) FROM subscriptions WHERE model = ?", model)
}

// Now returns ClickHouse's clock, which is the one that stamps answers.
func (s *Store) Now(ctx context.Context) (time.Time, error) {
	return selectValue[time.Time](ctx, s, "SELECT now64(9)")
}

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
func (s *Store) Progress(ctx context.Context, run Run) (Progress, error) {
	p, err := selectOne[Progress](ctx, s,
		"SELECT countIf(error = '') AS answered, countIf(error != '') AS failed, max(error) AS cause FROM "+settledAnswers, run.args()...)
	if p == nil {
		return Progress{}, err
	}
	return *p, nil
}

// MissingPrompts returns up to limit of the prompts that a run has not settled, in order, from those after a given one.
func (s *Store) MissingPrompts(ctx context.Context, run Run, after Prompt, limit int) ([]Prompt, error) {
	return selectAll[Prompt](ctx, s, `
		SELECT entity_id, lang, context_id FROM prompt_rows FINAL
		WHERE prompt_set = @set AND entity_id >= @entity AND (entity_id, lang, context_id) > (@entity, @lang, @context)
			AND (entity_id, lang, context_id) NOT IN (SELECT entity_id, lang, context_id FROM `+settledAnswers+` AND entity_id >= @entity)
		ORDER BY entity_id, lang, context_id LIMIT @limit`,
		run.args(ch.Named("entity", after.EntityID), ch.Named("lang", after.Lang), ch.Named("context", after.ContextID), ch.Named("limit", limit))...)
}
