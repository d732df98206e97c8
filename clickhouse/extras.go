package clickhouse

import (
	"context"
	"fmt"

	"caravan/internal/benchmark"
)

// LatestExtras returns the digest of the extra columns that a version was last saved with, or "".
func (r Benchmarks) LatestExtras(ctx context.Context, name, version string) (string, error) {
	return selectValue[string](ctx, r.store, "SELECT argMax(extras, loaded_at) FROM benchmark_loads WHERE benchmark = ? AND version = ?", name, version)
}

// saveExtras stores a version's extra columns under their digest.
func (r Benchmarks) saveExtras(ctx context.Context, b *benchmark.Benchmark) error {
	var rows [][]any
	add := func(id string, extra map[string]string) {
		if len(extra) > 0 {
			rows = append(rows, []any{b.Name, b.Version, b.Extras, id, extra})
		}
	}
	for _, e := range b.Entities {
		add(e.ID, e.Extra)
	}
	for _, c := range b.Contexts {
		add(c.ID, c.Extra)
	}
	return insert(ctx, r.store, "extra_rows (benchmark, version, extras, id, extra)", rows, asIs)
}

// extras returns the extra columns that have a digest, by the id of an entity or context.
func (r Benchmarks) extras(ctx context.Context, name, version, extras string) (map[string]map[string]string, error) {
	if extras == "" {
		return nil, nil
	}
	type row struct {
		ID    string            `ch:"id"`
		Extra map[string]string `ch:"extra"`
	}
	rows, err := selectAll[row](ctx, r.store, "SELECT id, extra FROM extra_rows WHERE benchmark = ? AND version = ? AND extras = ?", name, version, extras)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("the extra columns %s of version %s of the benchmark %q are not in the store", extras, version, name)
	}
	byID := map[string]map[string]string{}
	for _, r := range rows {
		byID[r.ID] = r.Extra
	}
	return byID, nil
}
