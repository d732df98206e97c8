package clickhouse

import "context"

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
