package clickhouse

import (
	"context"
	"fmt"
	"regexp"
	"slices"
)

// Migrations make the tables of records. They are numbered from 1 and never edited once released.
// Each statement can be run twice, because commands can start at once or be killed half way.
var migrations = sqlIn("migrations/*.sql")

const (
	unknownTable = 60

	createMigrations = `CREATE TABLE IF NOT EXISTS schema_migrations
		(version UInt32, views String, applied_at DateTime64(9, 'UTC') DEFAULT now64(9))
		ENGINE = MergeTree ORDER BY version`
	createLock = "CREATE TABLE IF NOT EXISTS lock (beat UInt8) ENGINE = Null"
)

// Schema is the number of the last migration that this version has.
func Schema() int { return len(migrations) }

// schemaVersion returns the number of the last migration that the store has had. One that this version does not have is an error.
func (s *Store) schemaVersion(ctx context.Context) (int, error) {
	version, err := selectValue[uint32](ctx, s, "SELECT max(version) FROM schema_migrations")
	if int(version) > Schema() {
		return 0, fmt.Errorf("this store was written by a newer caravan (schema %d; this one knows up to %d) and was left untouched: upgrade caravan",
			version, Schema())
	}
	return int(version), err
}

// migrate brings the tables of records up to date. It holds the store's lock, since a command that fell behind
// another could undo a later migration with an earlier one, as by giving a table its former key again.
func (s *Store) migrate(ctx context.Context) error {
	stored, err := s.schemaVersion(ctx)
	if exceptionCode(err) == unknownTable {
		err = s.exec(ctx, createMigrations)
	}
	if err != nil || stored == Schema() {
		return err
	}
	if err := s.exec(ctx, createLock); err != nil {
		return err
	}
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	for {
		// It is read before each migration, since the lock lapses while a command is suspended.
		stored, err := s.schemaVersion(ctx)
		if err != nil || stored == Schema() {
			return err
		}
		if err := s.apply(ctx, stored+1); err != nil {
			return err
		}
	}
}

// The first migrations made functions, which functions/ has replaced, and columns that call them, which later migrations drop.
var computedColumn = regexp.MustCompile(`(UInt8|String) MATERIALIZED caravan_\w+\(.*\)`)

func (s *Store) apply(ctx context.Context, version int) error {
	name := migrations[version-1]
	for _, statement := range slices.DeleteFunc(statements(readSQL(name)), functionName.MatchString) {
		if err := s.exec(ctx, computedColumn.ReplaceAllString(statement, "$1")); err != nil {
			if now, _ := s.schemaVersion(ctx); now >= version {
				return nil // Another command is ahead, and has changed what the statement reads.
			}
			return fmt.Errorf("applying %s: %w", name, err)
		}
	}
	return insertOne(ctx, s, "schema_migrations (version)", uint32(version))
}
