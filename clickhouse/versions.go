package clickhouse

import (
	"context"
	"maps"
	"slices"
	"strings"

	"caravan/internal/base/digest"
)

// Versions says, for each table, how far it has been written. This is the one test of whether the store has changed.
// A table's version changes with every insert and deletion, and not with a merge. A deletion changes it again when its last part is done.
type Versions map[string]string

// Versions returns the present ones. It reads no table's rows.
func (s *Store) Versions(ctx context.Context) (Versions, error) {
	return selectMap(ctx, s, `
		SELECT table AS key, toString(sum(sipHash64(partition_id, oldest, latest))) AS value
		FROM (
			SELECT table, partition_id, min(data_version) AS oldest, max(greatest(max_block_number, data_version)) AS latest
			FROM system.parts WHERE database = currentDatabase() AND active GROUP BY table, partition_id)
		GROUP BY table`)
}

// Of returns a text that changes whenever any of some tables does.
func (v Versions) Of(tables ...string) string {
	var parts []string
	for _, table := range tables {
		parts = append(parts, table, v[table])
	}
	return digest.Short(parts...)
}

// OfRecords is Of for every table but those that a refresh writes.
func (v Versions) OfRecords() string {
	return v.Of(slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(table string) bool {
		return table == "builds" || table == "refreshes" || strings.HasPrefix(table, storagePrefix)
	})...)
}
