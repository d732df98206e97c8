package clickhouse

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	ch "github.com/ClickHouse/clickhouse-go/v2"
)

// Migrations are numbered from 1 and never edited once released. Each statement
// can be run twice, because commands can start at once or be killed half way.
//
//go:embed migrations/*.sql functions/*.sql views/*/*.sql
var sqlFiles embed.FS

const (
	unknownTable = 60

	createMigrations = `CREATE TABLE IF NOT EXISTS schema_migrations
		(version UInt32, views String, applied_at DateTime64(9, 'UTC') DEFAULT now64(9))
		ENGINE = MergeTree ORDER BY version`
)

var migrations, _ = fs.Glob(sqlFiles, "migrations/*.sql")

// Schema is the number of the last migration that this version has.
func Schema() int { return len(migrations) }

type schemaState struct {
	Version     uint32 `ch:"latest"`
	Definitions string `ch:"latest_views"` // The digest of the functions and views.
}

func (s *Store) schemaState(ctx context.Context) (*schemaState, error) {
	return selectOne[schemaState](ctx, s, "SELECT max(version) AS latest, argMax(views, applied_at) AS latest_views FROM schema_migrations")
}

// hasFunctions is false for a database that was moved, or that shares its server with one that has other languages.
func (s *Store) hasFunctions(ctx context.Context) bool {
	stamp, _ := selectValue[string](ctx, s, "SELECT caravan_functions()")
	return stamp == s.definitions.stamp
}

// migrate brings the tables up to date. Functions and views hold no data, so they are all replaced whenever one of them changes.
func (s *Store) migrate(ctx context.Context) error {
	stored, err := s.schemaState(ctx)
	if exceptionCode(err) == unknownTable {
		stored, err = &schemaState{}, s.exec(ctx, createMigrations)
	}
	if err != nil {
		return err
	}
	latest := uint32(len(migrations))
	if stored.Version > latest {
		return fmt.Errorf("this store was written by a newer caravan (schema %d; this one knows up to %d) and was left untouched: upgrade caravan",
			stored.Version, latest)
	}
	languages, err := s.Languages(ctx)
	if err != nil {
		return err
	}
	s.definitions = new(loadDefinitions(languages))
	all := s.definitions
	if !s.hasFunctions(ctx) || stored.Definitions != all.digest {
		if err := s.define(ctx, all.functions); err != nil {
			return err
		}
	}
	if stored.Definitions == all.digest {
		return s.renderTaskViews(ctx) // A view holds its own copy of the functions that it calls.
	}
	for version := stored.Version + 1; version <= latest; version++ {
		if err := s.apply(ctx, version); err != nil {
			return err
		}
	}
	tasks, err := s.gradedTasks(ctx)
	if err != nil {
		return err
	}
	if err := s.defineViews(ctx, all.views, tasks); err != nil {
		return err
	}
	if err := insertOne(ctx, s, "schema_migrations (version, views)", latest, all.digest); err != nil {
		return err
	}
	if err := s.renderTaskViews(ctx); err != nil {
		return err
	}
	if err := s.SealSets(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("could not score the stored answers again", "cause", err)
	}
	return ctx.Err()
}

// scoreColumn is in a migration that only a new store runs. A later one drops those columns, and planning them takes seconds.
var scoreColumn = regexp.MustCompile(`MATERIALIZED caravan_(?:exact|lenient|contains)\(.*\)`)

func (s *Store) apply(ctx context.Context, version uint32) error {
	name := migrations[version-1]
	// The first migrations made functions too, which functions/ has replaced.
	for _, statement := range slices.DeleteFunc(statements(readSQL(name)), functionName.MatchString) {
		if err := s.exec(ctx, scoreColumn.ReplaceAllString(statement, "MATERIALIZED 0")); err != nil {
			if now, _ := s.schemaState(ctx); now != nil && now.Version >= version {
				return nil // Another command is ahead, and has changed what the statement reads.
			}
			return fmt.Errorf("applying %s: %w", name, err)
		}
	}
	return insertOne(ctx, s, "schema_migrations (version)", version)
}

func (s *Store) define(ctx context.Context, definitions []definition) error {
	ctx = ch.Context(ctx, ch.WithSettings(ch.Settings{"max_query_size": 64 << 20}))
	for _, d := range definitions {
		// In a view, currentDatabase() would be that of whoever reads it.
		if err := s.exec(ctx, strings.ReplaceAll(d.sql, "currentDatabase()", Literal(s.database))); err != nil {
			return fmt.Errorf("creating %s: %w", d.name, err)
		}
	}
	return nil
}

func statements(sql string) []string {
	return strings.Split(strings.TrimSuffix(sql, ";\n"), ";\n\n")
}

func readSQL(name string) string {
	text, err := sqlFiles.ReadFile(name)
	if err != nil {
		panic(err) // The files are part of the binary.
	}
	return string(text)
}
