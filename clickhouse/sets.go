package clickhouse

import "context"

// Sets holds the prompt sets and their prompts.
type Sets struct{ store *Store }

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
	Extras  string `ch:"extras"`     // The digest of the benchmark's extra columns.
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

// Get returns a saved set, or nil.
func (r Sets) Get(ctx context.Context, id string) (*PromptSet, error) {
	return selectOne[PromptSet](ctx, r.store, "SELECT "+setColumns+" FROM prompt_set_rows WHERE prompt_set = ? LIMIT 1", id)
}

// SavePrompts stores some of a set's prompts.
func (r Sets) SavePrompts(ctx context.Context, set string, prompts []Prompt) error {
	return insert(ctx, r.store, "prompt_rows (prompt_set, entity_id, lang, context_id)", prompts,
		func(p Prompt) []any { return []any{set, p.EntityID, p.Lang, p.ContextID} })
}

// Save stores a set, once all its prompts are stored.
func (r Sets) Save(ctx context.Context, set PromptSet) error {
	return insertOne(ctx, r.store, "prompt_set_rows ("+setColumns+")", set.ID, set.Benchmark, set.Version, set.Task, set.Selection, set.Seed, set.Prompts,
		set.File, set.Extras, set.Wording, set.Untreated, set.Treatment, set.Treating)
}
