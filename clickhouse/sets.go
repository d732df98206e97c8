package clickhouse

import (
	"context"
	"time"
)

// PromptSet is a benchmark's version, a task, a selection of entities and a seed.
type PromptSet struct {
	ID        string `ch:"prompt_set"`
	Benchmark string `ch:"benchmark"`
	Version   string `ch:"version"`
	Task      string `ch:"task"`
	Selection string `ch:"selection"` // As JSON.
	Seed      int64  `ch:"seed"`
	Prompts   uint64 `ch:"prompts"`

	// These are empty for the paper's tasks.
	File    string `ch:"definition"` // The task's.
	Extras  string `ch:"extras"`     // The edition of the benchmark's extra columns.
	Wording string `ch:"wording"`    // A digest of what the prompts take from those two.

	// These are empty unless it is another set's prompts, treated.
	Untreated string `ch:"untreated_set"`
	Treatment string `ch:"treatment"` // Its name.
	Treating  string `ch:"treating"`  // Its file and all else that it depends on, as JSON.
}

// Prompt is one question of a set.
type Prompt struct {
	EntityID  string `ch:"entity_id"`
	Lang      string `ch:"lang"`
	ContextID string `ch:"context_id"`
}

const setColumns = "prompt_set, benchmark, version, task, selection, seed, prompts, definition, extras, wording, untreated_set, treatment, treating"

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
	return insertOne(ctx, s, "prompt_set_rows ("+setColumns+")", set.ID, set.Benchmark, set.Version, set.Task, set.Selection, set.Seed, set.Prompts,
		set.File, set.Extras, set.Wording, set.Untreated, set.Treatment, set.Treating)
}

// Subscribe asks a set of a model. That opens the subscription.
func (s *Store) Subscribe(ctx context.Context, model, set string) error {
	return s.exec(ctx, "INSERT INTO subscriptions (model, prompt_set, renewed_at) SELECT ?, ?, now64(3)", model, set)
}

// Renew keeps a subscription open, unless it has been dropped.
func (s *Store) Renew(ctx context.Context, model, set string) error {
	return s.setSubscription(ctx, model, set, "open")
}

// Subscriptions returns the sets that have been asked of a model.
func (s *Store) Subscriptions(ctx context.Context, model string) ([]string, error) {
	return selectValue[[]string](ctx, s, "SELECT groupUniqArray(prompt_set) FROM subscriptions WHERE model = ?", model)
}

// Subscription is a set that a model's workers have yet to finish.
type Subscription struct {
	Model    string `ch:"model"`
	Set      string `ch:"prompt_set"`
	Attended bool   `ch:"attended"` // A producer is waiting for it.
}

// OpenSubscriptions returns those of all models, from the latest renewed. One that has not been renewed within lease is not attended.
func (s *Store) OpenSubscriptions(ctx context.Context, lease time.Duration) ([]Subscription, error) {
	return selectAll[Subscription](ctx, s, `
		SELECT model, prompt_set, toBool(state = 'open' AND renewed_at > now64(3) - toIntervalMillisecond(?)) AS attended
		FROM subscriptions FINAL WHERE state != 'closed'
		ORDER BY renewed_at DESC, model, prompt_set SETTINGS max_threads = 1`, lease.Milliseconds())
}

// LeaveSubscription says that the producer has stopped waiting. Workers may go on.
func (s *Store) LeaveSubscription(ctx context.Context, model, set string) error {
	return s.setSubscription(ctx, model, set, "left")
}

// CloseSubscription says that workers have nothing more to do for it.
func (s *Store) CloseSubscription(ctx context.Context, model, set string) error {
	return s.setSubscription(ctx, model, set, "closed")
}

// setSubscription does not bring back one that has been dropped, even while its rows are still being deleted.
func (s *Store) setSubscription(ctx context.Context, model, set, state string) error {
	return s.exec(ctx, `
		INSERT INTO subscriptions (model, prompt_set, renewed_at, state)
		SELECT model, prompt_set, now64(3), $3 FROM subscriptions
		WHERE model = $1 AND prompt_set = $2 AND toUnixTimestamp64Nano(renewed_at) >= (
			SELECT max(dropped_at) FROM drops WHERE model = $1 AND prompt_set IN ('', $2)
				AND (benchmark = '' OR benchmark IN (SELECT benchmark FROM prompt_set_rows WHERE prompt_set = $2)))
		LIMIT 1`, model, set, state)
}
