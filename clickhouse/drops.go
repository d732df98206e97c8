package clickhouse

import (
	"context"
	"fmt"
	"slices"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Drops removes models, prompt sets and benchmarks, and tells running commands about those removals.
type Drops struct{ store *Store }

// Drop is the removal of a model, of one of its sets, or of a benchmark. An empty field stands for any.
// It is also the error of a command that was overtaken by it.
type Drop struct {
	Model     string `ch:"model"`
	Benchmark string `ch:"benchmark"`
	Set       string `ch:"prompt_set"`
}

func (d Drop) Error() string {
	switch {
	case d.Benchmark != "":
		return fmt.Sprintf("the benchmark %q was dropped meanwhile", d.Benchmark)
	case d.Set != "":
		return fmt.Sprintf("the prompt set %s of the model %q was dropped meanwhile", d.Set, d.Model)
	}
	return fmt.Sprintf("the model %q was dropped meanwhile", d.Model)
}

// IsOfModel reports whether the model is gone altogether.
func (d Drop) IsOfModel() bool { return d.Benchmark == "" && d.Set == "" }

// Covers reports whether the drop takes its model's answers to a set.
func (d Drop) Covers(set PromptSet) bool {
	return (d.Benchmark == "" || d.Benchmark == set.Benchmark) && (d.Set == "" || d.Set == set.ID)
}

func (d Drop) args() []any {
	return []any{ch.Named("model", d.Model), ch.Named("benchmark", d.Benchmark), ch.Named("set", d.Set)}
}

// Watch is the time at which a command began to write. A drop after that time cancels the command's work. The zero Watch sees no drop.
type Watch struct{ began int64 }

// Watch begins one, by ClickHouse's clock.
func (r Drops) Watch(ctx context.Context) (Watch, error) {
	now, err := r.store.Now(ctx)
	return Watch{now.UnixNano()}, err
}

// Since returns those that a watch has seen, of a model or of any.
func (r Drops) Since(ctx context.Context, w Watch, model string) ([]Drop, error) {
	if w.began == 0 {
		return nil, nil
	}
	return selectAll[Drop](ctx, r.store, "SELECT model, benchmark, prompt_set FROM drops WHERE model IN ('', ?) AND dropped_at >= ? SETTINGS max_threads = 1", model, w.began)
}

// Check returns a drop that a watch has seen, and that takes a model's answers to a set.
func (r Drops) Check(ctx context.Context, w Watch, model string, set PromptSet) error {
	drops, err := r.Since(ctx, w, model)
	for _, d := range drops {
		if d.Covers(set) {
			return d
		}
	}
	return err
}

const (
	ofModel   = "(@model = '' OR model = @model)"
	inSets    = "(@set = '' OR prompt_set = @set) AND (@benchmark = '' OR prompt_set IN (SELECT prompt_set FROM prompt_set_rows WHERE benchmark = @benchmark))"
	ofAnswers = "(@set = '' OR prompt_set = @set) AND (@benchmark = '' OR benchmark = @benchmark)"
	covered   = ofModel + " AND " + inSets
)

// Covered returns the sets that a drop would take from each model.
func (r Drops) Covered(ctx context.Context, d Drop) ([]Subscription, error) {
	return selectAll[Subscription](ctx, r.store, "SELECT DISTINCT model, prompt_set FROM subscriptions WHERE "+covered+" ORDER BY ALL", d.args()...)
}

// HasRows reports whether the store still has rows that a drop would remove. It may, even with no prompt set left, if an earlier drop was interrupted.
func (r Drops) HasRows(ctx context.Context, d Drop) (bool, error) {
	n, err := selectValue[uint64](ctx, r.store, `SELECT count() FROM (
		(SELECT 1 FROM answers WHERE `+covered+` LIMIT 1)
		UNION ALL SELECT 1 FROM model_bindings WHERE model = @model AND @set = ''
		UNION ALL SELECT 1 FROM benchmark_loads WHERE benchmark = @benchmark)`, d.args()...)
	return n > 0, err
}

// Announce tells running commands of a drop, and takes its sets out of every view and away from every worker.
func (r Drops) Announce(ctx context.Context, d Drop) error {
	if err := r.stamp(ctx, d); err != nil {
		return err
	}
	return r.store.erase(ctx, "subscriptions", covered, d.args()...)
}

// stamp notes the time of a drop, for each model that has a part in it.
func (r Drops) stamp(ctx context.Context, d Drop) error {
	return r.store.exec(ctx, `
		INSERT INTO drops SELECT DISTINCT owner, @benchmark, @set, toUnixTimestamp64Nano(now64(9))
		FROM (SELECT model AS owner FROM subscriptions WHERE `+covered+`
			UNION ALL SELECT model FROM drops WHERE benchmark = @benchmark AND @benchmark != '' UNION ALL SELECT @model)`, d.args()...)
}

// Erase deletes what an announced drop covers. If it is cut short, it can be run again.
func (r Drops) Erase(ctx context.Context, d Drop) error {
	type step struct{ table, condition string }
	steps := []step{{"subscriptions", covered}}
	if !d.IsOfModel() {
		// A reply stays while another of the model's sets has it. A name with no set left is free for another model.
		const concerned = "model IN (SELECT model FROM drops WHERE " + ofModel + " AND benchmark = @benchmark AND prompt_set = @set)"
		steps = append(steps,
			step{"answers", ofModel + " AND " + ofAnswers},
			step{"replies", concerned + " AND (model, request) NOT IN (SELECT model, request FROM answers WHERE " + concerned + ")"},
			step{"reply_origins", concerned + " AND model NOT IN (SELECT DISTINCT model FROM replies)"})
	}
	column := "model"
	if d.Benchmark != "" {
		column = "benchmark"
		steps = append(steps, step{"prompt_rows", inSets},
			step{"sentence_rows", "sample IN (SELECT sample FROM sample_rows WHERE benchmark = @benchmark)"})
	}
	if d.Set == "" {
		tables, err := r.tablesWith(ctx, column)
		if err != nil {
			return err
		}
		for _, table := range tables {
			steps = append(steps, step{table, column + " = @" + column})
		}
	}
	for _, step := range steps {
		if err := r.store.erase(ctx, step.table, step.condition, d.args()...); err != nil {
			return err
		}
	}
	// Again, for any command that began meanwhile and has lost some of its rows.
	if err := r.stamp(ctx, d); err != nil {
		return err
	}
	return nil
}

// tablesWith lists our own tables that have a column. Those that say what exists come last.
func (r Drops) tablesWith(ctx context.Context, column string) ([]string, error) {
	ours := slices.Clone(source().records)
	for _, table := range DerivedTables() {
		ours = append(ours, storagePrefix+table.Name)
	}
	return selectValue[[]string](ctx, r.store, `
		SELECT arraySort(t -> (t IN ('model_bindings', 'benchmark_loads'), t), groupArray(table)) FROM system.columns
		WHERE database = currentDatabase() AND table IN ? AND name = ?`, slices.DeleteFunc(ours, func(table string) bool { return table == "drops" || table == "builds" }), column)
}

// EraseLate deletes what a model's workers stored after a drop had overtaken them.
func (r Drops) EraseLate(ctx context.Context, model string) error {
	type stamped struct {
		Drop
		At int64 `ch:"dropped_at"`
	}
	drops, err := selectAll[stamped](ctx, r.store, "SELECT model, benchmark, prompt_set, dropped_at FROM drops FINAL WHERE model = ?", model)
	for _, d := range drops {
		const late = "model = @model AND began_at BETWEEN 1 AND @at"
		conditions := map[string]string{"answers": late + " AND " + ofAnswers}
		if d.IsOfModel() {
			conditions["replies"], conditions["reply_origins"] = late, late
		}
		for table, condition := range conditions {
			if err := r.store.erase(ctx, table, condition, append(d.args(), ch.Named("at", d.At))...); err != nil {
				return err
			}
		}
	}
	return err
}

// erase looks first, since a deletion rewrites a table's parts.
func (s *Store) erase(ctx context.Context, table, condition string, args ...any) error {
	found, err := selectValue[uint64](ctx, s, "SELECT count() FROM (SELECT 1 FROM "+table+" WHERE "+condition+" LIMIT 1)", args...)
	if found == 0 {
		return err
	}
	return s.exec(ctx, "ALTER TABLE "+table+" DELETE WHERE "+condition+" SETTINGS mutations_sync = 1", args...)
}
