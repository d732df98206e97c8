package clickhouse_test

import (
	"strings"
	"testing"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"caravan/clickhouse"
	"caravan/internal/testenv/services"
)

func TestClickHouseCloudIsRefusedByName(t *testing.T) {
	_, err := clickhouse.Open(ch.Context(t.Context(), ch.WithSettings(ch.Settings{"cloud_mode": 1})), services.NewDatabase(t))
	if err == nil || !strings.Contains(err.Error(), "ClickHouse Cloud is not supported") {
		t.Errorf("got %v", err)
	}
}

func TestEveryTableIsSynced(t *testing.T) {
	s := emptyStudy(t)
	s.expectStored(`SELECT name FROM system.tables WHERE database = currentDatabase() AND engine NOT IN ('View', 'Null') AND NOT
		arrayAll(setting -> position(engine_full, setting || ' = 1') > 0, ['fsync_after_insert', 'fsync_part_directory', 'min_rows_to_fsync_after_merge']) ORDER BY name`,
		"block_counts", "shard_readings") // A shard whose block rows or reading are lost is not sealed.
}
