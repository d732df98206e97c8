package clickhouse

import (
	"context"
	"fmt"

	"caravan/internal/task"
)

// Tasks holds the task files that models have been probed with.
type Tasks struct{ store *Store }

// Catalog returns the built-in tasks and those that have been probed with, whose names win.
func (r Tasks) Catalog(ctx context.Context) (task.Catalog, error) {
	files, err := selectValue[[]string](ctx, r.store, "SELECT groupArray(file) FROM task_rows FINAL WHERE file != ''")
	catalog := task.Builtin()
	for _, file := range files {
		t, err := task.Parse(file)
		if err != nil {
			return nil, fmt.Errorf("a task in the task_rows table: %w", err)
		}
		catalog = catalog.With(t)
	}
	return catalog, err
}

// Check returns why a task could not be saved.
func (r Tasks) Check(ctx context.Context, t *task.Task) error {
	known, err := r.Catalog(ctx)
	if err != nil {
		return err
	}
	before := known.Named(t.Name)
	if before != nil && before.File == t.File {
		return nil
	}
	asked, err := selectValue[uint64](ctx, r.store, "SELECT count() FROM subscriptions WHERE prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE task = ?)", t.Name)
	if err != nil {
		return err
	}
	if before != nil && before.Ask != t.Ask && asked > 0 {
		return fmt.Errorf("the task %s has been probed with ask: %s, not %s: give this one another name", t.Name, before.Ask, t.Ask)
	}
	return r.store.tryScores(ctx, t)
}

// Save makes t the task of its name: its scores then apply to every answer that was given under
// that name. On the set's benchmark, the report then prefers the sets that are worded as it is.
func (r Tasks) Save(ctx context.Context, t *task.Task, set PromptSet) error {
	wording, err := selectValue[string](ctx, r.store, "SELECT argMax(wording, saved_at) FROM task_wordings WHERE task = ? AND benchmark = ?", t.Name, set.Benchmark)
	if err == nil && wording != set.Wording {
		err = insertOne(ctx, r.store, "task_wordings (task, benchmark, wording)", t.Name, set.Benchmark, set.Wording)
	}
	if err != nil {
		return err
	}
	file := t.File
	if own := task.Builtin().Named(t.Name); own != nil && own.File == file {
		file = ""
	}
	stored, err := selectValue[string](ctx, r.store, "SELECT argMax(file, saved_at) FROM task_rows WHERE task = ?", t.Name)
	if err != nil || stored == file {
		return err
	}
	if err := r.Check(ctx, t); err != nil {
		return err
	}
	if err := insertOne(ctx, r.store, "task_rows (task, file)", t.Name, file); err != nil {
		return err
	}
	return r.store.define(ctx)
}
