package clickhouse

import (
	"cmp"
	"context"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// RefreshAsIfTheLockHadLapsed refreshes beside any other command that does.
func (s *Store) RefreshAsIfTheLockHadLapsed(ctx context.Context) error {
	return s.refresh(ctx, source().stages, func(context.Context) (func(), error) { return func() {}, nil })
}

// MigrateUntilKilled runs the migrations before one, and then only that one's first few statements. It reports whether those were all of them.
func MigrateUntilKilled(ctx context.Context, config Config, version, few int) (wereAll bool, err error) {
	if err := createDatabase(ctx, config); err != nil {
		return false, err
	}
	// A corpus is a partition, so under this limit two corpora are as hard as hundreds are by default.
	conn, err := connect(ctx, config, config.Database, ch.Settings{"max_partitions_per_insert_block": 1})
	if err != nil {
		return false, err
	}
	s := newStore(conn, config)
	defer s.Close()
	err = s.exec(ctx, createMigrations)
	for stored, _ := s.schemaVersion(ctx); err == nil && stored+1 < version; stored++ {
		err = s.apply(ctx, stored+1)
	}
	all := statements(readSQL(migrations[version-1]))
	for _, statement := range all[:few] {
		err = cmp.Or(err, s.exec(ctx, statement))
	}
	return few == len(all), err
}

// ExecUnmigrated runs a statement in a store without bringing that up to date.
func ExecUnmigrated(ctx context.Context, config Config, statement string) error {
	conn, err := connect(ctx, config, config.Database)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Exec(ctx, statement)
}
